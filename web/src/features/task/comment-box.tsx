import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { create } from "zustand";
import { api, ofTask, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { Task } from "@/api/types";
import { MarkdownEditor } from "@/parts/attachments";
import { taskReplyKey } from "@/parts/reply-drafts";
import { setFlag } from "@/parts/task-calls";
import type { TaskIdentity } from "@/parts/task-identity";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { useDraft } from "@/ui/stored";

const useWantsFocus = create(() => false);

/** Focuses the box now, or as soon as its tab is shown. */
export function focusCommentBox() {
  useWantsFocus.setState(true, true);
}

export function useCommentDraft(task: TaskIdentity) {
  return useDraft(taskReplyKey(task));
}

export function CommentBox({ task }: { task: Task }) {
  const [text, setText] = useCommentDraft(task);
  const area = useRef<HTMLTextAreaElement>(null);
  const wantsFocus = useWantsFocus();
  useEffect(() => {
    if (!wantsFocus) return;
    area.current?.focus();
    useWantsFocus.setState(false, true);
  }, [wantsFocus]);

  const may = useMay();
  const canSend = task.actions.includes("send");
  // With no agent to hear it, an answer is a comment that takes the flag down.
  const answers =
    may("vault:write") && !canSend && task.attention === "question" && task.run?.phase !== "blocked";
  const comment = useMutation({
    async mutationFn(body: { text: string; send: boolean }) {
      if (answers) await setFlag(task, false, body.text);
      else await ok(api.POST("/api/projects/{project}/tasks/{id}/comments", { params: ofTask(task), body }));
      setText((now) => (now.startsWith(body.text) ? now.slice(body.text.length) : now));
    },
  });
  const submit = (send: boolean) => text.trim() && !comment.isPending && comment.mutate({ text, send });

  if (!may("tasks:message")) return null;
  return (
    <>
      <MarkdownEditor
        ref={area}
        aria-label="Comment"
        placeholder={
          canSend ? `Write to ${task.run?.agent}` : answers ? "Write your answer" : "Write a comment"
        }
        rows={2}
        value={text}
        onChange={setText}
        onSubmit={() => submit(canSend)}
        buttons={(isUploading) => {
          const state = { isDisabled: !text.trim(), isPending: comment.isPending || isUploading };
          return (
            <>
              {canSend && (
                <Button
                  tip="Keep it on the task, without telling the agent"
                  {...state}
                  onPress={() => submit(false)}
                >
                  Comment only
                </Button>
              )}
              <Button
                variant={text.trim() ? "primary" : "plain"}
                keys="Enter"
                {...state}
                onPress={() => submit(canSend)}
              >
                {canSend ? "Send to agent" : answers ? "Answer" : "Comment"}
              </Button>
            </>
          );
        }}
      />
      <ErrorText error={comment.error} />
    </>
  );
}
