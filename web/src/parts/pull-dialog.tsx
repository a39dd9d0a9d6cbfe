import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ofTask, ok } from "@/api/client";
import { changesQuery, taskQuery } from "@/api/queries";
import type { Schemas, Task } from "@/api/types";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, Field, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { count } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { useForge } from "./forge";
import { pushToPull } from "./merging";
import { isWritten, useDrafts } from "./review-drafts";
import { identityKey } from "./task-identity";

const untouched: Schemas["NewPullRequest"] = {};

export default function PullDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const forge = useForge(task.project).data;
  const proposal = useQuery({
    queryKey: taskQuery(task, "proposal"),
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}/pull-request", { params: ofTask(task) })),
  });
  const changes = useQuery(changesQuery(task, task.run?.id));
  // The version that was on show: the page behind may change while this is open.
  const [to, setTo] = useState<string>();
  if (changes.data && to === undefined) setTo(changes.data.to);
  const [edits, setEdits] = useStored(`draft:pull-request:${identityKey(task)}`, untouched);
  const { title, body, draft } = { ...proposal.data, ...edits };
  const unsent = useDrafts(task)[0].filter(isWritten).length;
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
          {unsent > 0 && (
            <p className="needs-you">The agent has not seen your {count(unsent, "unsent comment")}.</p>
          )}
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
      <ErrorText error={proposal.error ?? changes.error} />
    </Dialog>
  );
}
