import { useNavigate } from "@tanstack/react-router";
import { ArrowRight, BookOpen, Folder, ListPlus, type LucideIcon, Plus, SquareTerminal } from "lucide-react";
import { taskKey } from "@/api/board-state";
import { api, ok } from "@/api/client";
import { expectTask, fromTasks, useLive } from "@/api/live";
import { useMay } from "@/api/may";
import type { Schemas } from "@/api/types";
import { notePage, taskPage, useScope, useTargetProject } from "@/parts/scope";
import { openTaskForm } from "@/parts/task-form-request";
import { lookOf } from "@/parts/task-state";
import type { Command } from "@/ui/commands";
import { toast, toastError } from "@/ui/toast";

export interface Entry {
  key: string;
  group: string;
  title: string;
  icon: LucideIcon;
  /** Shown at its end, and searched too. */
  note?: string;
  keys?: string;
  run: () => void;
}

const mostPerGroup = 8;

const latestFirst = fromTasks((tasks) =>
  tasks
    .map((task) => ({ task, at: Date.parse(task.updated) }))
    .sort((a, b) => Number(a.task.archived) - Number(b.task.archived) || b.at - a.at)
    .map(({ task }) => task),
);

/**
 * What the palette offers for a text. It reads the state as it is typed, so rows never move under the hand.
 * Until there are `notes` it offers no new task, since the text may be a note's title.
 */
export function useEntries(
  commands: Command[],
  notes: Schemas["ListedNote"][] | undefined,
): (text: string) => Entry[] {
  const navigate = useNavigate();
  const scope = useScope();
  const may = useMay();
  const [target] = useTargetProject();

  async function add(text: string, backlog: boolean) {
    try {
      const [task] = await ok(api.POST("/api/todos", { body: { text, project: target?.slug, backlog } }));
      if (!task) return;
      expectTask(task);
      toast(`${backlog ? "Added" : "Queued"} ${task.id}.`, {
        title: "Open",
        run: () => navigate(taskPage(task, scope)),
      });
    } catch (error) {
      toastError(error);
      // The form keeps the text, which the palette no longer has.
      openTaskForm({ mode: "new", source: "palette", given: { title: text } });
    }
  }

  return (text) => {
    const { tasks, sessions, projects } = useLive.getState();
    const wanted = text.toLowerCase();
    const words = wanted.split(/\s+/);
    const best = (entries: Entry[], most = mostPerGroup) =>
      entries
        .filter(({ title, note }) =>
          words.every((word) => `${title} ${note ?? ""}`.toLowerCase().includes(word)),
        )
        .map((entry) => ({ entry, rank: rank(entry, wanted) }))
        .sort((a, b) => a.rank - b.rank)
        .slice(0, most)
        .map(({ entry }) => entry);

    const actions = commands
      .toSorted((a, b) => Number(!a.icon) - Number(!b.icon))
      .map(({ title, icon = ArrowRight, keys, run }, index) => ({
        key: `action ${index}`,
        group: "Actions",
        title,
        icon,
        keys,
        run,
      }));
    const found = [
      ...best(actions, text ? mostPerGroup : actions.length),
      ...best(
        latestFirst(tasks).map((task) => ({
          key: taskKey(task),
          group: "Tasks",
          title: task.title,
          note: task.archived ? `${task.id} · archived` : task.id,
          icon: lookOf(task).icon,
          run: () => navigate(taskPage(task, scope)),
        })),
      ),
      ...best(
        (notes ?? []).map((note) => ({
          key: `note ${note.project}/${note.id}`,
          group: "Notes",
          title: note.title,
          note: note.id,
          icon: BookOpen,
          run: () => navigate(notePage(note, scope)),
        })),
      ),
      ...best(
        [...sessions.values()]
          .filter(({ archived }) => !archived)
          .map(({ id, title, agent }) => ({
            key: id,
            group: "Sessions",
            title,
            note: agent,
            icon: SquareTerminal,
            run: () => navigate({ to: "/sessions/$id", params: { id } }),
          })),
      ),
      ...best(
        projects.map(({ slug, name }) => ({
          key: `project ${slug}`,
          group: "Projects",
          title: name,
          icon: Folder,
          run: () => navigate({ to: "/board", search: { project: slug } }),
        })),
      ),
    ];
    if (!text || !notes || !target || !may("tasks:create")) return found;
    const group = `New task in ${target.name}`;
    return [
      ...found,
      {
        key: "backlog",
        group,
        title: `Add “${text}” to the backlog`,
        icon: Plus,
        run: () => add(text, true),
      },
      ...(target.path
        ? [{ key: "queue", group, title: `Queue “${text}”`, icon: ListPlus, run: () => add(text, false) }]
        : []),
    ];
  };
}

function rank({ title, note }: Entry, wanted: string): number {
  if (note?.toLowerCase() === wanted || title.toLowerCase() === wanted) return 0;
  return title.toLowerCase().startsWith(wanted) ? 1 : 2;
}
