import { CircleCheck, CirclePause, LoaderCircle, RotateCw } from "lucide-react";
import type { Session } from "@/api/types";
import { attentionLooks, type Look, unreachableLook } from "./task-state";

export const lanes = ["Working", "Needs you", "Unreachable", "Idle", "Finished"] as const;

export type Lane = (typeof lanes)[number];

export function laneOf({ state, attention, returns }: Session): Lane {
  if (state === "unreachable") return "Unreachable";
  if (returns) return "Working";
  if (state === "exited") return "Finished";
  if (attention || state === "waiting") return "Needs you";
  return state === "starting" || state === "working" ? "Working" : "Idle";
}

const looks: Record<Lane, Look> = {
  Working: { icon: LoaderCircle, tone: "working" },
  "Needs you": attentionLooks.question,
  Unreachable: unreachableLook,
  Idle: { icon: CirclePause, tone: "muted" },
  Finished: { icon: CircleCheck, tone: "muted" },
};

export function sessionLook(session: Session): Look {
  if (session.state === "unreachable") return unreachableLook;
  if (session.returns) return { icon: RotateCw, tone: "working" };
  const attention = session.attention ?? (session.failed ? "failed" : undefined);
  return attention ? attentionLooks[attention] : looks[laneOf(session)];
}
