import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, ofTask, ok } from "@/api/client";
import { expectTask, useProject } from "@/api/live";
import { UnsentWarning, useShownChanges } from "@/parts/confirming";
import { merge } from "@/parts/merging";
import RaceDialog from "@/parts/race-dialog";
import { taskPage, useScope } from "@/parts/scope";
import { post } from "@/parts/task-calls";
import { identityKey } from "@/parts/task-identity";
import { Button } from "@/ui/button";
import { DecisionButton } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Field } from "@/ui/field";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import type { DialogProps } from "./action";

const outcomes = {
  merge: "With a message there is always a merge commit.",
  squash: "The work lands as one commit.",
  rebase: "With a message the work lands as one commit.",
};

export function MergeDialog({ task, onClose }: DialogProps) {
  const project = useProject(task.project);
  const { changes, to, error } = useShownChanges(task);
  // It outlasts the dialog, since the work may come back from the merge queue.
  const [draft, setDraft] = useStored<string | undefined>(
    `draft:merge-message:${identityKey(task)}`,
    undefined,
  );
  const message = draft ?? changes?.message ?? "";
  const isReady = !!changes && message.trim() !== "";
  function submit() {
    if (!isReady) return;
    onClose();
    void merge(task, { to: to || undefined, message }).then((hasLanded) => hasLanded && setDraft(undefined));
  }
  return (
    <Dialog title={`Merge ${task.id} into ${task.run?.target}`} onClose={onClose}>
      <Field label="Commit message" hint={project && outcomes[project.merge]}>
        {(control) => (
          <TextArea
            {...control}
            long
            autoFocus
            rows={4}
            value={message}
            onChange={setDraft}
            onSubmit={submit}
          />
        )}
      </Field>
      <UnsentWarning task={task} />
      <ErrorText error={error} />
      <DialogButtons>
        <DecisionButton
          variant="primary"
          keys={shortcuts.Writing.save.keys}
          isDisabled={!isReady}
          onPress={submit}
        >
          Merge
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}

export function RevertDialog({ task, onClose }: DialogProps) {
  const navigate = useNavigate();
  const scope = useScope();
  const project = useProject(task.project);
  const revert = useMutation({
    mutationFn: () => post(task, "revert"),
    onSuccess(next) {
      expectTask(next);
      onClose();
      void navigate(taskPage(next, scope));
    },
  });
  return (
    <Dialog title={`Revert ${task.id}?`} onClose={onClose}>
      <p className="muted">
        A new task takes its changes back, and{" "}
        {project?.pullRequests ? "opens a pull request" : `lands on ${task.run?.target}`} by itself. If later
        work is in the way or the check fails, an agent takes over and you review the result.
      </p>
      <ErrorText error={revert.error} />
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <DecisionButton variant="danger" isPending={revert.isPending} onPress={() => revert.mutate()}>
          Revert
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}

export function TaskRaceDialog({ task, onClose }: DialogProps) {
  const project = useProject(task.project);
  const start = (agents: string[]) =>
    ok(api.POST("/api/projects/{project}/tasks/{id}/race", { params: ofTask(task), body: { agents } }));
  return project && <RaceDialog project={project} title={task.title} start={start} onClose={onClose} />;
}
