import "./batch-form.css";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Plus, Undo2 } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { api, ok } from "@/api/client";
import { expectTask, useProjects } from "@/api/live";
import { fewestBatchTasks, mostBatchTasks } from "@/parts/batch";
import { closeBatchForm } from "@/parts/batch-form-request";
import { BranchField } from "@/parts/branch-field";
import { useCloseOnBack } from "@/parts/close-on-back";
import { priorities } from "@/parts/priorities";
import { taskPage, useScope, useTargetProject } from "@/parts/scope";
import { Button } from "@/ui/button";
import { isComposing } from "@/ui/composition";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Field, Select, SelectField, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { toast } from "@/ui/toast";
import { blank, type Draft, limitOf, newBatch, type Part, withPart } from "./draft";
import { PartFields, titleControl } from "./part-fields";

interface Removal {
  said: string;
  /** The draft with it taken back, while that can be done. */
  undone: (now: Draft) => Draft | undefined;
  /** The number of the task that it took, or 0 for the whole batch. */
  number: number;
}

export function BatchForm() {
  const navigate = useNavigate();
  const scope = useScope();
  const projects = useProjects();
  const [project, pickProject] = useTargetProject();
  const form = useRef<HTMLFormElement>(null);
  const [draft, setDraft] = useStored(`draft:batch:${scope ?? ""}`, blank);
  const [removal, setRemoval] = useState<Removal>();
  useCloseOnBack(true, closeBatchForm);

  const create = useMutation({
    mutationFn({ slug, run }: { slug: string; run: boolean }) {
      const params = { path: { project: slug } };
      return ok(api.POST("/api/projects/{project}/batches", { params, body: newBatch(draft, run) }));
    },
    onSuccess(tasks) {
      tasks.forEach(expectTask);
      closeBatchForm();
      setDraft(undefined);
      const [batch] = tasks;
      if (batch) toast(`Added ${batch.id}.`, { title: "Open", run: () => navigate(taskPage(batch, scope)) });
    },
  });
  if (!project) return null;
  const { parts } = draft;
  // Nothing can run in a project that has no repository.
  const canRun = !!project.path;

  const undone = removal?.undone(draft);

  function change(next: Draft) {
    setDraft(next);
    if (create.isError) create.reset();
  }
  const set = (fields: Partial<Draft>) => change({ ...draft, ...fields });
  /** For a change that adds or removes fields. Title 0 is the batch's own. */
  function changeAndFocus(next: Draft, title: number) {
    flushSync(() => change(next));
    form.current?.querySelectorAll<HTMLElement>("[name=title]")[title]?.focus();
  }
  const submit = (run: boolean) => {
    if (!create.isPending && form.current?.reportValidity()) create.mutate({ slug: project.slug, run });
  };
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    submit(canRun);
  }
  const add = () => changeAndFocus(withPart(draft, parts.length), parts.length + 1);
  function remove(part: Part, index: number) {
    const number = index + 1;
    if (part.title || part.description) {
      setRemoval({
        said: `Removed task ${number}.`,
        undone: (now) => (now.parts.length < mostBatchTasks ? withPart(now, index, part) : undefined),
        number,
      });
    }
    changeAndFocus({ ...draft, parts: parts.toSpliced(index, 1) }, Math.min(number, parts.length - 1));
  }
  function clear() {
    setRemoval({
      said: "Cleared the batch.",
      undone: (now) => (now === blank ? draft : undefined),
      number: 0,
    });
    changeAndFocus(blank, 0);
  }
  function undo() {
    if (!undone) return;
    setRemoval(undefined);
    changeAndFocus(undone, Math.min(removal?.number ?? 0, undone.parts.length));
  }

  return (
    <Dialog wide title={`New batch in ${project.name}`} onClose={closeBatchForm}>
      {/* It has no submit button, so that Enter in one of many titles does not start them all. */}
      <Form ref={form} onSubmit={() => submit(canRun)} onKeyDown={onKeyDown}>
        <TextField
          label="Title of the batch"
          autoFocus
          {...titleControl(draft.title)}
          onChange={(title) => set({ title })}
        />
        <Field label="What all its tasks are told">
          {(control) => (
            <TextArea
              {...control}
              value={draft.description}
              onChange={(description) => set({ description })}
            />
          )}
        </Field>
        <div className="batch-fields">
          <BranchField
            label="Base branch"
            project={project.slug}
            placeholder={project.base ?? "Default"}
            value={draft.base}
            onChange={(base) => set({ base })}
          />
          <SelectField
            label="Priority"
            options={priorities}
            value={draft.priority ?? project.priority}
            onChange={(priority) => set({ priority })}
          />
          <Field label={`Run at once: ${limitOf(draft)} of ${parts.length}`}>
            {(control) => (
              <input
                {...control}
                className="batch-slider"
                type="range"
                min={1}
                max={parts.length}
                value={limitOf(draft)}
                onChange={({ target }) => set({ parallel: target.valueAsNumber })}
              />
            )}
          </Field>
        </div>
        {parts.map((part, index) => (
          <PartFields
            key={part.key}
            project={project}
            part={part}
            number={index + 1}
            onChange={(fields) => set({ parts: parts.with(index, { ...part, ...fields }) })}
            onRemove={parts.length > fewestBatchTasks ? () => remove(part, index) : undefined}
          />
        ))}
        <div className="row">
          <Button icon={Plus} isDisabled={parts.length >= mostBatchTasks} onPress={add}>
            Add a task
          </Button>
          <span className="small muted">
            {parts.length} of at most {mostBatchTasks}
          </span>
        </div>
        <div className="dialog-footer">
          <ErrorText error={create.error} />
          <DialogButtons>
            <p className="batch-removal row muted" role="status">
              {undone && (
                <>
                  {removal?.said}
                  <Button icon={Undo2} onPress={undo}>
                    Undo
                  </Button>
                </>
              )}
            </p>
            {!scope && projects.length > 1 && (
              <Select
                aria-label="Project"
                value={project.slug}
                options={projects.map(({ slug, name }) => ({ value: slug, label: name }))}
                onChange={(slug) => {
                  pickProject(slug);
                  if (create.isError) create.reset();
                }}
              />
            )}
            {draft !== blank && (
              <Button variant="quiet" onPress={clear}>
                Clear
              </Button>
            )}
            <Button
              variant={canRun ? "plain" : "primary"}
              tip="Keep its tasks in the backlog"
              isPending={create.isPending}
              onPress={() => submit(false)}
            >
              Create
            </Button>
            {canRun && (
              <Button
                variant="primary"
                keys={shortcuts.Writing.save.keys}
                isPending={create.isPending}
                onPress={() => submit(true)}
              >
                Create and run
              </Button>
            )}
          </DialogButtons>
        </div>
      </Form>
    </Dialog>
  );
}
