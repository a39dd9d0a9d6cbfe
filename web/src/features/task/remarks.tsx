// The actions that leave a comment.

import { useMutation } from "@tanstack/react-query";
import { api, ofTask, ok } from "@/api/client";
import { useProject } from "@/api/live";
import type { Task } from "@/api/types";
import { MarkdownEditor } from "@/parts/attachments";
import { statusName } from "@/parts/columns";
import { setFlag, setStatus } from "@/parts/task-calls";
import { identityKey, type TaskIdentity } from "@/parts/task-identity";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { useDraft } from "@/ui/stored";
import { toast, toastError } from "@/ui/toast";

interface Props {
  task: Task;
  onClose: () => void;
}

export function useRemarkDraft(task: TaskIdentity) {
  return useDraft(`remark:${identityKey(task)}`);
}

export function FlagDialog({ task, onClose }: Props) {
  return (
    <Remark
      {...{ task, onClose }}
      title={`Flag ${task.id} as needing input`}
      about="It waits in the inbox, and agents pass it over until it is answered."
      label="Question"
      verb="Flag"
      act={(question) => setFlag(task, true, question)}
    />
  );
}

export function SendBackDialog({ task, onClose }: Props) {
  const project = useProject(task.project);
  const statuses = project?.statuses ?? [];
  const status = (statuses.find(({ id }) => id === "todo") ?? statuses[0])?.id ?? task.status;
  async function sendBack(text: string) {
    await ok(
      api.POST("/api/projects/{project}/tasks/{id}/comments", { params: ofTask(task), body: { text } }),
    );
    // The comment is saved, so a refusal must not leave it here to be sent again.
    await setStatus(task, status).then(() => toast(`Sent ${task.id} back.`), toastError);
  }
  return (
    <Remark
      {...{ task, onClose }}
      title={`Send ${task.id} back`}
      about={`It goes to ${statusName(project, status)} with your comment, for an agent to take again.`}
      label="What is still to do"
      verb="Send back"
      act={sendBack}
    />
  );
}

interface RemarkProps extends Props {
  title: string;
  about: string;
  label: string;
  verb: string;
  act: (text: string) => Promise<unknown>;
}

function Remark({ task, onClose, title, about, label, verb, act }: RemarkProps) {
  const [text, setText] = useRemarkDraft(task);
  const send = useMutation({
    mutationFn: () => act(text),
    onSuccess() {
      setText("");
      onClose();
    },
  });
  const submit = () => text.trim() && !send.isPending && send.mutate();
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="muted">{about}</p>
      <MarkdownEditor
        aria-label={label}
        placeholder={label}
        autoFocus
        rows={3}
        value={text}
        onChange={setText}
        onSubmit={submit}
        buttons={(isUploading) => (
          <Button
            variant="primary"
            keys="Enter"
            isDisabled={!text.trim()}
            isPending={send.isPending || isUploading}
            onPress={submit}
          >
            {verb}
          </Button>
        )}
      />
      <ErrorText error={send.error} />
    </Dialog>
  );
}
