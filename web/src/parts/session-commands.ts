// What can be done with a session both on its own page and on its task's.

import { useNavigate } from "@tanstack/react-router";
import { CircleHelp, Pause } from "lucide-react";
import { api, ok } from "@/api/client";
import type { Session } from "@/api/types";
import { toastError } from "@/ui/toast";

/** Nothing unless a turn is under way, in an agent that can be asked to end it. */
export function interruptCommand(session: Session | undefined) {
  if (!session || session.driver === "screen" || session.atRest) return undefined;
  if (session.state !== "working" && session.state !== "waiting") return undefined;
  const params = { path: { id: session.id } };
  return {
    title: "Interrupt",
    icon: Pause,
    run: () => ok(api.POST("/api/sessions/{id}/interrupt", { params })).catch(toastError),
  };
}

/** The frame shows the explanation over whichever screen is open. */
export function useExplainCommand(why: string | null | undefined) {
  const navigate = useNavigate();
  if (!why) return undefined;
  return {
    title: "Why this state?",
    icon: CircleHelp,
    run: () => navigate({ to: ".", search: (now: object) => ({ ...now, why }), replace: true }),
  };
}

export function restart(id: string, prompt = "") {
  const body = { prompt: prompt.trim() ? prompt : null };
  return ok(api.POST("/api/sessions/{id}/restart", { params: { path: { id } }, body }));
}
