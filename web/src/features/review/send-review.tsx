import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import type { Task } from "@/api/types";
import { type Draft, isWritten, useDrafts, useLastRead, useSent } from "@/parts/review-drafts";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { count } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import { toast, toastError } from "@/ui/toast";
import { renumbered } from "./renumber";

/** Sends all of a task's line comments as one review. It is there only while there are some to send. */
export function SendReview({ task }: { task: Task }) {
  const [drafts, setDrafts] = useDrafts(task);
  const [to] = useLastRead(task);
  const [, setSent] = useSent(task);
  const written = task.actions.includes("send") ? drafts.filter(isWritten) : [];
  const sending = useMutation({
    async mutationFn(sent: Draft[]) {
      const comments = (await renumbered(task, sent)).sort(
        (a, b) => a.path.localeCompare(b.path) || a.line - b.line,
      );
      const request = { params: ofTask(task), body: { to, text: "", comments } };
      await ok(api.POST("/api/projects/{project}/tasks/{id}/review", request));
      // One that was edited on the way is still to be sent.
      const wasSent = (draft: Draft) => sent.some(({ id, text }) => id === draft.id && text === draft.text);
      setDrafts((drafts) => drafts.filter((draft) => isWritten(draft) && !wasSent(draft)));
      setSent({ run: task.run?.id, comments: sent.map((draft) => ({ ...draft, id: `sent ${draft.id}` })) });
      toast(`Sent ${count(sent.length, "comment")} to the agent.`);
    },
    onError: toastError,
  });
  const send = () => !sending.isPending && sending.mutate(written);
  useCommands([written.length > 0 && { ...shortcuts.Changes.send, icon: Send, run: send }]);

  if (written.length === 0) return null;
  return (
    <Button keys={shortcuts.Changes.send.keys} isPending={sending.isPending} onPress={send}>
      Send {count(written.length, "comment")}
    </Button>
  );
}
