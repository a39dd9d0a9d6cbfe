import { useQuery } from "@tanstack/react-query";
import { api, ofTask, ok } from "@/api/client";
import { taskQuery } from "@/api/queries";
import type { Schemas, Task } from "@/api/types";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, Field, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { UnsentWarning, useShownChanges } from "./confirming";
import { useForge } from "./forge";
import { pushToPull } from "./merging";
import { identityKey } from "./task-identity";

const untouched: Schemas["NewPullRequest"] = {};

export default function PullDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const forge = useForge(task.project).data;
  const proposal = useQuery({
    queryKey: taskQuery(task, "proposal"),
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}/pull-request", { params: ofTask(task) })),
  });
  const { to, error } = useShownChanges(task);
  const [edits, setEdits] = useStored(`draft:pull-request:${identityKey(task)}`, untouched);
  const { title, body, draft } = { ...proposal.data, ...edits };
  const isReady = !!proposal.data && to !== undefined && !!title?.trim();
  function submit() {
    if (!isReady) return;
    onClose();
    void pushToPull(task, { title, body, draft, to: to || undefined }).then(
      (isOpen) => isOpen && setEdits(undefined),
    );
  }

  return (
    <Dialog wide title={`Pull request for ${task.id}`} onClose={onClose}>
      <p className="muted sentence">
        This pushes {task.run?.branch}, and opens a pull request{forge && ` in ${forge.name}`}.
      </p>
      {proposal.data && (
        <Form onSubmit={submit}>
          <TextField
            label="Title"
            required
            autoFocus
            maxLength={250}
            value={title ?? ""}
            onChange={(title) => setEdits({ ...edits, title })}
          />
          <Field label="Body">
            {(control) => (
              <TextArea
                {...control}
                long
                rows={8}
                value={body ?? ""}
                onChange={(body) => setEdits({ ...edits, body })}
                onSubmit={submit}
              />
            )}
          </Field>
          <Checkbox checked={!!draft} onChange={(draft) => setEdits({ ...edits, draft })}>
            Open it as a draft
          </Checkbox>
          <UnsentWarning task={task} />
          <DialogButtons>
            {edits !== untouched && (
              <Button variant="quiet" onPress={() => setEdits(undefined)}>
                Undo my changes
              </Button>
            )}
            <Button type="submit" variant="primary" keys={shortcuts.Writing.save.keys} isDisabled={!isReady}>
              Open pull request
            </Button>
          </DialogButtons>
        </Form>
      )}
      <ErrorText error={proposal.error ?? error} />
    </Dialog>
  );
}
