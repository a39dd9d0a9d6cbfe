import "./split-dialog.css";
import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, RotateCw } from "lucide-react";
import { api, ok } from "@/api/client";
import { expectTask } from "@/api/live";
import type { Project } from "@/api/types";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Input } from "@/ui/field";
import { Form } from "@/ui/form";
import { count } from "@/ui/format";
import { TextArea } from "@/ui/text-area";
import { toast } from "@/ui/toast";
import type { Proposal, useSplit } from "./use-split";

interface Props {
  split: ReturnType<typeof useSplit>;
  project: Project;
  /** Markdown for the composer's files, which each task gets. */
  attachments: string;
  onAdded: () => void;
  /** Returns the text that was split to the composer, since the tasks may not hold all of it. */
  onPutBack: () => void;
}

export default function SplitDialog({ split, project, attachments, onAdded, onPutBack }: Props) {
  const { draft, setDraft, isAsking, close } = split;
  const proposals = isAsking ? [] : (draft?.proposals ?? []);
  const wanted = proposals.filter(({ isWanted }) => isWanted);
  const edit = (key: number, change: Partial<Proposal>) =>
    setDraft((now) => ({
      ...now,
      proposals: now.proposals.map((it) => (it.key === key ? { ...it, ...change } : it)),
    }));

  const add = useMutation({
    async mutationFn(chosen: Proposal[]) {
      const proposals = chosen.map(({ title, description }) => ({
        title,
        description: `${description}\n\n${attachments}`.trim(),
      }));
      const body = { project: project.slug, backlog: true, proposals };
      return ok(api.POST("/api/todos", { body }));
    },
    onSuccess(tasks) {
      tasks.forEach(expectTask);
      close();
      setDraft(undefined);
      onAdded();
      toast(`Added ${count(tasks.length, "task")} to the backlog.`, {
        title: "Put my text back",
        run: onPutBack,
      });
    },
  });

  return (
    <Dialog wide title={`Split into tasks for ${project.name}`} onClose={close}>
      <Form onSubmit={() => add.isPending || add.mutate(wanted)}>
        <p className="row muted" role="status">
          {isAsking && <LoaderCircle className="working" />}
          {isAsking ? (
            "Asking a light model…"
          ) : draft ? (
            <Sentence
              text={draft.notice ?? "Edit these, and untick what you do not want. None is started."}
            />
          ) : (
            "Your text is still in the composer."
          )}
        </p>
        {proposals.map(({ key, title, description, isWanted }, index) => (
          <fieldset key={key} className="proposal" aria-label={`Task ${index + 1}`}>
            <label className="checkbox row">
              <input
                type="checkbox"
                aria-label="Add it"
                checked={isWanted}
                onChange={({ target }) => edit(key, { isWanted: target.checked })}
              />
            </label>
            <Input
              aria-label="Title"
              className={isWanted ? "" : "muted"}
              required={isWanted}
              maxLength={500}
              value={title}
              onChange={(title) => edit(key, { title })}
            />
            <TextArea
              aria-label="Description"
              className={isWanted ? "" : "muted"}
              placeholder="No description"
              value={description}
              onChange={(description) => edit(key, { description })}
            />
          </fieldset>
        ))}
        <div className="dialog-footer">
          <ErrorText error={split.error || add.error} />
          <DialogButtons>
            <Button variant="quiet" icon={RotateCw} isPending={isAsking || add.isPending} onPress={split.ask}>
              Ask again
            </Button>
            <Button
              type="submit"
              variant="primary"
              isDisabled={wanted.length === 0}
              isPending={add.isPending}
            >
              Add {wanted.length || ""} to the backlog
            </Button>
          </DialogButtons>
        </div>
      </Form>
    </Dialog>
  );
}
