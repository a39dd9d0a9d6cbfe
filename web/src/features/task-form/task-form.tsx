import { useIsMutating, useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { api, ofTask, ok } from "@/api/client";
import { expectTask, useProject, useProjects, useTask } from "@/api/live";
import { useMay } from "@/api/may";
import { useHasFile, useTaskDetail } from "@/api/queries";
import type { Schemas, Task } from "@/api/types";
import { ChangedDescription } from "@/parts/changed-description";
import { useCloseOnBack } from "@/parts/close-on-back";
import { EditSummary } from "@/parts/edit-summary";
import { taskPage, useScope, useTargetProject } from "@/parts/scope";
import { change, post } from "@/parts/task-calls";
import {
  closeTaskForm,
  formDraftKey,
  openTaskForm,
  type TaskFormRequest,
  useTaskFormRequest,
} from "@/parts/task-form-request";
import { identityKey } from "@/parts/task-identity";
import { openTemplateForm } from "@/parts/template-form-request";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { Select } from "@/ui/field";
import { useStored } from "@/ui/stored";
import { toast } from "@/ui/toast";
import { type Draft, edited, withGiven } from "./draft";
import { changeIn, type Fields, fieldsOf, labelsIn, optionsIn } from "./fields";
import { FieldsForm } from "./form";

/** Shows the form that `openTaskForm` asked for. */
export function TaskForm() {
  const { request } = useTaskFormRequest();
  useCloseOnBack(!!request, closeTaskForm);
  if (!request) return null;
  return request.mode === "new" ? (
    <NewTask {...request} />
  ) : (
    <ExistingTask opened={request.task} starts={request.mode === "start"} />
  );
}

const untouched: Draft = {};

function useFields(key: string, initial: Fields, adjust: typeof withGiven = (draft) => draft) {
  const [stored, setDraft] = useStored(key, untouched);
  const draft = adjust(stored, initial);
  return {
    draft,
    setDraft,
    fields: { ...initial, ...draft },
    onChange: (update: (fields: Fields) => Partial<Fields>) =>
      setDraft((stored) => {
        const now = adjust(stored, initial);
        return edited(now, update({ ...initial, ...now }), initial);
      }),
    forget: () => setDraft(undefined),
  };
}

const starts = [
  { value: "queue", label: "Queue it" },
  { value: "now", label: "Start at once" },
  { value: "backlog", label: "Keep in the backlog" },
] as const;

function NewTask({ source = "", given = {}, onCreated }: Extract<TaskFormRequest, { mode: "new" }>) {
  const may = useMay();
  const navigate = useNavigate();
  const scope = useScope();
  const projects = useProjects();
  const [target, pickTarget] = useTargetProject();
  const [named, setNamed] = useState(given.project);
  const project = useProject(named) ?? target;
  function pickProject(slug: string) {
    setNamed(undefined);
    pickTarget(slug);
  }
  const [wanted, setStart] = useStored<Schemas["Start"]>("start", "queue");
  // Nothing can run in a project that has no repository.
  const start = !project?.path ? "backlog" : wanted === "now" && !may("tasks:control") ? "queue" : wanted;
  const { fields, onChange, forget } = useFields(
    // By tab, since under All the project is one of the form's own choices.
    `draft:new-task:${scope ?? ""}:${source}`,
    fieldsOf(given, project),
    withGiven,
  );
  const isUploading = useIsMutating({ mutationKey: ["attach"] }) > 0;
  const create = useMutation({
    mutationFn(slug: string) {
      const { title, description, priority } = fields;
      const body = {
        title,
        description,
        priority,
        labels: labelsIn(fields),
        ...optionsIn(fields, project),
        start,
      };
      return ok(api.POST("/api/projects/{project}/tasks", { params: { path: { project: slug } }, body }));
    },
    onSuccess(task) {
      expectTask(task);
      closeTaskForm();
      forget();
      onCreated?.();
      toast(`Added ${task.id}.`, { title: "Open", run: () => navigate(taskPage(task, scope)) });
    },
  });
  if (!project) return null;
  const isBusy = create.isPending || isUploading;
  function saveAsTemplate() {
    const { title: text, description, priority } = fields;
    const { agent, worktree } = optionsIn(fields, project);
    openTemplateForm({
      kind: "task",
      text,
      description,
      priority,
      labels: labelsIn(fields),
      agent,
      worktree,
    });
  }

  return (
    <Dialog wide title={`New task in ${project.name}`} onClose={closeTaskForm}>
      <FieldsForm
        focusTitle
        {...{ project, fields, onChange }}
        error={create.error}
        onSubmit={() => isBusy || create.mutate(project.slug)}
      >
        {!scope && projects.length > 1 && (
          <Select
            aria-label="Project"
            className="task-form-project"
            value={project.slug}
            options={projects.map(({ slug, name }) => ({ value: slug, label: name }))}
            onChange={pickProject}
          />
        )}
        <Select
          aria-label="When to start"
          className="task-form-start"
          value={start}
          options={starts
            .filter(({ value }) => project.path || value === "backlog")
            .filter(({ value }) => value !== "now" || may("tasks:control"))}
          onChange={setStart}
        />
        {may("tasks:control") && (
          <Button variant="quiet" onPress={saveAsTemplate}>
            Save as a template…
          </Button>
        )}
        <Button type="submit" variant="primary" keys="Enter" isPending={isBusy}>
          Add task
        </Button>
      </FieldsForm>
    </Dialog>
  );
}

function ExistingTask({ opened, starts }: { opened: Task; starts: boolean }) {
  const live = useTask(opened);
  const detail = useTaskDetail(opened);
  const project = useProject(opened.project);
  const isGone = !useHasFile(opened) || live?.created !== opened.created;
  // Once it is gone, the form keeps what it last showed, whichever task has the id by then.
  const lastSeen = useRef(opened);
  if (live && !isGone)
    lastSeen.current = { ...(detail.data?.created === live.created && detail.data), ...live };
  const task = lastSeen.current;
  const { fields, draft, setDraft, onChange, forget } = useFields(
    formDraftKey(opened),
    fieldsOf(task, project),
  );
  const isUploading = useIsMutating({ mutationKey: ["attach"] }) > 0;
  const current = task.description ?? "";
  const previous = draft.previous?.description;
  const editsDescription = ![undefined, previous, current].includes(draft.description);
  const save = useMutation({
    async mutationFn() {
      if (editsDescription) {
        const body = { description: fields.description, previous, summary: draft.summary };
        await ok(api.PATCH("/api/projects/{project}/tasks/{id}/description", { params: ofTask(task), body }));
      }
      const body = changeIn(draft, task, project);
      if (Object.values(body).some((value) => value !== undefined)) await change(task, body);
      if (starts) await post(task, "start");
    },
    onSuccess() {
      closeTaskForm();
      forget();
    },
  });
  if (!project) return null;
  const isBusy = save.isPending || isUploading;
  const wasChanged = editsDescription && !!detail.data && previous !== current && !save.isPending;
  function keepMine() {
    setDraft({ ...draft, previous: { description: current } });
    save.reset();
  }
  function rescue() {
    const { title, description, priority } = fields;
    const given = { title, description, priority, labels: labelsIn(fields), ...optionsIn(fields, project) };
    openTaskForm({
      mode: "new",
      source: identityKey(task),
      given: { ...given, project: task.project },
      onCreated: forget,
    });
  }

  return (
    <Dialog wide title={`${starts ? "Start" : "Edit"} ${task.id}`} onClose={closeTaskForm}>
      {isGone && (
        <p className="bad" role="alert">
          {task.id} is gone: its file was deleted, moved or damaged. What you wrote here is kept.
        </p>
      )}
      {wasChanged && (
        <ChangedDescription text={current}>
          <Button onPress={keepMine}>Replace it with mine</Button>
        </ChangedDescription>
      )}
      <FieldsForm
        focusTitle={!starts}
        isBatch={!!task.batch}
        belowDescription={
          editsDescription && (
            <EditSummary value={draft.summary} onChange={(summary) => setDraft({ ...draft, summary })} />
          )
        }
        {...{ project, fields, onChange }}
        error={!isGone && (save.error ?? detail.error)}
        onSubmit={() => isBusy || isGone || save.mutate()}
      >
        {draft !== untouched && (
          <Button variant="quiet" onPress={forget}>
            Undo my changes
          </Button>
        )}
        {isGone && <Button onPress={rescue}>Make a new task of it</Button>}
        <Button
          type="submit"
          variant="primary"
          keys="Enter"
          isDisabled={isGone}
          autoFocus={starts}
          isPending={isBusy}
        >
          {starts ? "Start" : "Save"}
        </Button>
      </FieldsForm>
    </Dialog>
  );
}
