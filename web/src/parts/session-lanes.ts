import type { Session } from "@/api/types";

export const lanes = ["Working", "Needs you", "Idle", "Finished"] as const;

export type Lane = (typeof lanes)[number];

export function laneOf({ state, attention, returns }: Session): Lane {
  if (returns) return "Working";
  if (state === "exited") return "Finished";
  if (attention || state === "waiting") return "Needs you";
  return state === "starting" || state === "working" ? "Working" : "Idle";
}
