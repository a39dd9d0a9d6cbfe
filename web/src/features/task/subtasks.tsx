import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useEffect, useRef } from "react";
import { create } from "zustand";
import { api, ofTask, ok } from "@/api/client";
import { expectTask, useProject, useSubtasks } from "@/api/live";
import { useMay } from "@/api/may";
import type { Task } from "@/api/types";
import { statusName } from "@/parts/columns";
import { taskPage, useScope } from "@/parts/scope";
import { SubtaskProgress } from "@/parts/subtask-progress";
import { identityKey, type TaskIdentity } from "@/parts/task-identity";
import { lookOf } from "@/parts/task-state";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { Input } from "@/ui/field";
import { Form } from "@/ui/form";
import { titleWithKeys } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";
import { useDraft } from "@/ui/stored";
import { BatchLimit, BatchTask } from "./batch-tasks";

const useWantsFocus = create(() => false);

/** Focuses the field now, or as soon as its tab is shown. */
export function focusNewSubtask() {
  useWantsFocus.setState(true, true);
}

export function useSubtaskDraft(task: TaskIdentity) {
  return useDraft(`subtask:${identityKey(task)}`);
}

export function Subtasks({ task }: { task: Task }) {
  const subtasks = useSubtasks(task);
  const Row = task.batch ? BatchTask : Subtask;
  const may = useMay();
  if (subtasks.length === 0 && !may("tasks:create")) return null;
  return (
    <section className="task-section" aria-label="Subtasks">
      <header className="subtasks-header row">
        <h2 className="grow">Subtasks</h2>
        {task.batch ? <BatchLimit task={task} /> : <SubtaskProgress subtasks={subtasks} />}
      </header>
      {subtasks.length > 0 && (
        <ul className="subtasks rows plain-list">
          {subtasks.map((subtask) => (
            <Row key={subtask.id} task={subtask} />
          ))}
        </ul>
      )}
      {may("tasks:create") && <NewSubtask task={task} />}
    </section>
  );
}

function Subtask({ task }: { task: Task }) {
  const { icon: Icon, tone } = lookOf(task);
  const own = useSubtasks(task);
  const project = useProject(task.project);
  return (
    <li className="link-row row">
      <Icon className={task.finished ? "good" : tone} />
      <span className="fixed small muted">{task.id}</span>
      <Link className="grow truncate" title={task.title} {...taskPage(task, useScope())}>
        {task.title}
      </Link>
      <span className="fixed small muted">
        {own.length > 0 && `${own.filter(({ finished }) => finished).length}/${own.length} · `}
        {statusName(project, task.status)}
      </span>
    </li>
  );
}

function NewSubtask({ task }: { task: Task }) {
  const [title, setTitle] = useSubtaskDraft(task);
  const field = useRef<HTMLInputElement>(null);
  const wantsFocus = useWantsFocus();
  useEffect(() => {
    if (!wantsFocus) return;
    field.current?.focus();
    useWantsFocus.setState(false, true);
  }, [wantsFocus]);
  const add = useMutation({
    async mutationFn(title: string) {
      expectTask(
        await ok(
          api.POST("/api/projects/{project}/tasks/{id}/subtasks", { params: ofTask(task), body: { title } }),
        ),
      );
      setTitle((now) => (now.startsWith(title) ? now.slice(title.length) : now));
    },
  });

  return (
    <>
      <Form className="row" onSubmit={() => title.trim() && !add.isPending && add.mutate(title)}>
        <Input
          ref={field}
          aria-label="New subtask"
          placeholder={shortcuts.Task.subtask.title}
          title={titleWithKeys(shortcuts.Task.subtask)}
          maxLength={500}
          value={title}
          onChange={setTitle}
        />
        {title.trim() && (
          <Button type="submit" icon={Plus} isPending={add.isPending}>
            Add
          </Button>
        )}
      </Form>
      <ErrorText error={add.error} />
    </>
  );
}
