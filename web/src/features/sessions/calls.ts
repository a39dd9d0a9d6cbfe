import { api, ok } from "@/api/client";
import { useLive } from "@/api/live";
import type { Schemas, Session } from "@/api/types";

function ofSession({ id }: Session) {
  return { path: { id } };
}

export async function start(body: Schemas["NewSession"]) {
  const session = await ok(api.POST("/api/sessions", { body }));
  if (!useLive.getState().sessions.has(session.id)) put(session);
  return session;
}

export function send(session: Session, text: string) {
  return ok(api.POST("/api/sessions/{id}/messages", { params: ofSession(session), body: { text } }));
}

export function press(session: Session, key: Schemas["Key"]) {
  return ok(api.POST("/api/sessions/{id}/keys", { params: ofSession(session), body: { keys: [key] } }));
}

export function change(session: Session, body: Schemas["SessionChange"]) {
  return ok(api.PATCH("/api/sessions/{id}", { params: ofSession(session), body }));
}

export function stop(session: Session) {
  return ok(api.POST("/api/sessions/{id}/stop", { params: ofSession(session) }));
}

export function remove(session: Session) {
  return ok(api.DELETE("/api/sessions/{id}", { params: ofSession(session) }));
}

export function clearFinished(project: string | undefined) {
  return ok(api.POST("/api/sessions/clear", { params: { query: { project } } }));
}

/** Puts it between two others, at once on screen. */
export async function move(session: Session, earlier: Session | undefined, later: Session | undefined) {
  const low = earlier?.order ?? (later?.order ?? 0) - 1;
  const guess = { ...session, order: (low + (later?.order ?? low + 1)) / 2 };
  put(guess);
  try {
    await api.POST("/api/sessions/{id}/move", { params: ofSession(session), body: { before: later?.id } });
  } catch (error) {
    if (useLive.getState().sessions.get(session.id) === guess) put(session);
    throw error;
  }
}

function put(session: Session) {
  useLive.setState(({ sessions }) => ({ sessions: new Map(sessions).set(session.id, session) }));
}
