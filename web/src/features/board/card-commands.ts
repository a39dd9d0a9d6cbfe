import { taskKey } from "@/api/board-state";
import type { Action, Task } from "@/api/types";
import { post, setArchived } from "@/parts/task-calls";
import { openTaskForm } from "@/parts/task-form-request";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { focusCard, useHand } from "./hand";
import { isSelectable, toggle } from "./selection";
import type { Lane } from "./use-lanes";

/** Keys for the card that has the focus, and an arrow that finds one when none has. */
export function useCardCommands(lanes: Lane[]) {
  const cards = () => lanes.flatMap((lane) => lane.tasks);
  const current = () => cards().find((task) => taskKey(task) === useHand.getState().current);

  function onCard(actions: Action[], act: (task: Task) => unknown) {
    return {
      unlisted: true,
      async run() {
        const task = document.activeElement?.matches(".card-link") ? current() : undefined;
        try {
          if (task?.actions.some((action) => actions.includes(action))) await act(task);
        } catch (error) {
          toastError(error);
        }
      },
    };
  }

  useCommands([
    {
      title: "Go to the cards",
      keys: "ArrowDown",
      unlisted: true,
      run() {
        (document.activeElement as HTMLElement | null)?.blur();
        focusCard(current() ?? cards()[0]);
      },
    },
    { ...shortcuts.Board.select, ...onCard(["merge"], (task) => isSelectable(task) && toggle(task)) },
    { ...shortcuts.Task.queue, ...onCard(["queue"], (task) => post(task, "queue")) },
    { ...shortcuts.Task.start, ...onCard(["start"], (task) => openTaskForm({ mode: "start", task })) },
    {
      ...shortcuts.Task.archive,
      ...onCard(["archive", "restore"], (task) => setArchived(task, !task.archived)),
    },
  ]);
}
