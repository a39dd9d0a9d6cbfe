// A task and its session share one unsent reply, so it is in whichever of their boxes is on show.

import { useIsMutating } from "@tanstack/react-query";
import { useEffect } from "react";
import { taskKey } from "@/api/board-state";
import type { Session, TaskName } from "@/api/types";
import { useDraft } from "@/ui/stored";

export function taskReplyKey(task: TaskName): string {
  return `comment:${taskKey(task)}`;
}

export function sessionReplyKey({ id, project, task }: Pick<Session, "id"> & Partial<Session>): string {
  return project && task ? taskReplyKey({ project, id: task }) : `session:${id}`;
}

export function useDenialDraft(replyKey: string) {
  return useDraft(`denial:${replyKey}`);
}

/** A reason to deny that has outlived its request becomes part of the reply. */
export function useLeftOverDenial(replyKey: string, hasApproval: boolean) {
  const [reason, setReason] = useDenialDraft(replyKey);
  const [, setReply] = useDraft(replyKey);
  const isAnswering = useIsMutating({ mutationKey: ["answer"] }) > 0;
  const isLeftOver = reason !== "" && !hasApproval && !isAnswering;
  useEffect(() => {
    if (!isLeftOver) return;
    setReason((reason) => {
      setReply((reply) => [reply, reason].filter(Boolean).join("\n"));
      return "";
    });
  }, [isLeftOver, setReason, setReply]);
}
