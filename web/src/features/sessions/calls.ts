import { api, ok } from "@/api/client";
import { expectSession, putSession, useLive } from "@/api/live";
import type { Schemas, Session } from "@/api/types";

function ofSession({ id }: Pick<Session, "id">) {
  return { path: { id } };
}

export function start(body: Schemas["NewSession"]) {
  return ok(api.POST("/api/sessions", { body })).then(expectSession);
}

export function send(session: Session, text: string) {
  return ok(api.POST("/api/sessions/{id}/messages", { params: ofSession(session), body: { text } }));
}

export function press(session: Session, key: Schemas["Key"]) {
  return ok(api.POST("/api/sessions/{id}/keys", { params: ofSession(session), body: { keys: [key] } }));
}

export function change(session: Pick<Session, "id">, body: Schemas["SessionChange"]) {
  return ok(api.PATCH("/api/sessions/{id}", { params: ofSession(session), body }));
}

export function stop(session: Session) {
  return ok(api.POST("/api/sessions/{id}/stop", { params: ofSession(session) }));
}

export function restartWith(session: Session, body: Schemas["Restart"]) {
  return ok(api.POST("/api/sessions/{id}/restart", { params: ofSession(session), body }));
}

export function fork(session: Session, body: Schemas["Fork"]) {
  return ok(api.POST("/api/sessions/{id}/fork", { params: ofSession(session), body })).then(expectSession);
}

export function duplicate(session: Session) {
  return ok(api.POST("/api/sessions/{id}/duplicate", { params: ofSession(session) })).then(expectSession);
}

export function forward(session: Session, body: Schemas["Forward"]) {
  return ok(api.POST("/api/sessions/{id}/forward", { params: ofSession(session), body }));
}

export function finish(session: Session, title: string) {
  return ok(api.POST("/api/sessions/{id}/finish", { params: ofSession(session), body: { title } }));
}

/** Puts it between two others, at once on screen. */
export async function move(session: Session, earlier: Session | undefined, later: Session | undefined) {
  const low = earlier?.order ?? (later?.order ?? 0) - 1;
  const guess = { ...session, order: (low + (later?.order ?? low + 1)) / 2 };
  putSession(guess);
  try {
    await api.POST("/api/sessions/{id}/move", { params: ofSession(session), body: { before: later?.id } });
  } catch (error) {
    if (useLive.getState().sessions.get(session.id) === guess) putSession(session);
    throw error;
  }
}
