// How a cross-review reads, wherever it is shown.

import { Check, LoaderCircle, MessageSquareWarning, Minus } from "lucide-react";
import { taskKey } from "@/api/board-state";
import { useLive } from "@/api/live";
import type { Run, Schemas, Session } from "@/api/types";
import type { Finding } from "./task-state";

export function reviewFinding({ verdict, reviewer }: Schemas["CrossReview"]): Finding {
  switch (verdict) {
    case "pending":
      return {
        icon: LoaderCircle,
        tone: "working",
        text: reviewer ? `${reviewer} is reviewing it` : "Waiting for a reviewer",
      };
    case "approved":
      return { icon: Check, tone: "good", text: `Approved by ${reviewer}` };
    case "changes_needed":
      return { icon: MessageSquareWarning, tone: "bad", text: `${reviewer} asked for changes` };
    case "not_reviewed":
      return { icon: Minus, tone: "muted", text: "Not cross-reviewed" };
  }
}

export function isUnderReview(run: Run): boolean {
  return run.phase === "checking" && run.crossReview?.verdict === "pending";
}

/** Whose request `run.approval` is. */
export function askerIn(run: Run): string {
  return isUnderReview(run) ? `Its reviewer ${run.crossReview?.reviewer}` : run.agent;
}

/** A reviewer's session names the task too, but is not its run's. */
export function useIsReviewer({ id, project, task }: Pick<Session, "id"> & Partial<Session>): boolean {
  return useLive(
    ({ tasks }) =>
      !!project && !!task && tasks.get(taskKey({ project, id: task }))?.run?.crossReview?.session === id,
  );
}
