// A task and its session share one unsent reply, so it is in whichever of their boxes is on show.

import { useIsMutating } from "@tanstack/react-query";
import { useEffect } from "react";
import { taskKey } from "@/api/board-state";
import { useLive } from "@/api/live";
import type { Session } from "@/api/types";
import { useDraft, useStored, writeStored } from "@/ui/stored";
import { useIsReviewer } from "./cross-review";
import { identityKey, lastStored, type TaskIdentity } from "./task-identity";

export function taskReplyKey(task: TaskIdentity): string {
  return `comment:${identityKey(task)}`;
}

export function useSessionReplyKey(session: Pick<Session, "id"> & Partial<Session>): string {
  const { id, project, task } = session;
  const name = !useIsReviewer(session) && project && task ? { project, id: task } : undefined;
  const created = useLive((state) => name && state.tasks.get(taskKey(name))?.created);
  const owner = name && (created ? { ...name, created } : lastStored(name));
  return owner ? taskReplyKey(owner) : `session:${id}`;
}

/** Leaves text in the reply box of a session that has no task. */
export function leaveReply(session: string, text: string) {
  writeStored(`draft:session:${session}`, text);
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

/** The options that are picked for one question, and the person's own words. */
export interface AnswerDraft {
  picked: string[];
  words: string;
}

const noAnswers: Record<string, AnswerDraft> = {};

/** By the question's text, so that nothing written for one is offered to another. */
export function useAnswerDrafts(replyKey: string) {
  return useStored(`draft:answers:${replyKey}`, noAnswers);
}

/** Words that have outlived their question become part of the reply. */
export function useLeftOverAnswers(replyKey: string, hasQuestions: boolean) {
  const [drafts, setDrafts] = useAnswerDrafts(replyKey);
  const [, setReply] = useDraft(replyKey);
  const isAnswering = useIsMutating({ mutationKey: ["answer"] }) > 0;
  const isLeftOver = drafts !== noAnswers && !hasQuestions && !isAnswering;
  useEffect(() => {
    if (!isLeftOver) return;
    setDrafts((drafts) => {
      const words = Object.values(drafts).map(({ words }) => words);
      setReply((reply) => [reply, ...words].filter(Boolean).join("\n"));
      return undefined;
    });
  }, [isLeftOver, setDrafts, setReply]);
}
