import "./card.css";
import { useDraggable } from "@dnd-kit/react";
import { Link } from "@tanstack/react-router";
import { ArchiveRestore } from "lucide-react";
import { memo, type ReactNode, type Ref, useLayoutEffect, useRef } from "react";
import { taskKey } from "@/api/board-state";
import { useSubtasks } from "@/api/live";
import { useMay } from "@/api/may";
import type { Attention, Task } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { BatchProgress } from "@/parts/batch-progress";
import { atATime } from "@/parts/limits";
import { PlaceBadges, placeOfTask } from "@/parts/place-badges";
import { taskPage } from "@/parts/scope";
import { SubtaskProgress } from "@/parts/subtask-progress";
import { setArchived } from "@/parts/task-calls";
import { Button } from "@/ui/button";
import { titleWithKeys } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { CardState } from "./card-state";
import { CardTies, Rivals } from "./card-ties";
import { labelsOf } from "./filter";
import { letGo, useHand } from "./hand";
import { isSelectable, toggle, useSelection } from "./selection";

interface Props {
  task: Task;
  scope: string | undefined;
  isFirst: boolean;
}

export const Card = memo(function Card({ task, scope, isFirst }: Props) {
  const key = taskKey(task);
  const link = useRef<HTMLAnchorElement>(null);
  const may = useMay();
  const { ref } = useDraggable({ id: key, data: task, disabled: !may("tasks:control") });
  const isHeld = useHand((hand) => !!hand.held && taskKey(hand.held) === key);
  const isCurrent = useHand((hand) => hand.current === key);
  const wantsFocus = useHand((hand) => hand.current === key && !!hand.wantsFocus);

  useLayoutEffect(() => {
    if (!wantsFocus) return;
    useHand.setState({ wantsFocus: false });
    // By now the person may have gone on to a field or a dialog.
    if (document.activeElement?.matches("body, .card-link")) link.current?.focus();
  }, [wantsFocus]);

  // A card that changes columns is made anew, and would drop the focus on the way.
  useLayoutEffect(() => {
    const element = link.current;
    return () => {
      if (element === document.activeElement) useHand.setState({ wantsFocus: true });
    };
  }, []);

  return (
    <CardFace task={task} ref={ref} isHeld={isHeld}>
      <Link
        ref={link}
        {...taskPage(task, scope)}
        className="card-link"
        draggable={false}
        tabIndex={isFirst || isCurrent ? 0 : -1}
        onFocus={() => useHand.setState({ current: key, wantsFocus: false })}
        onBlur={() => useHand.getState().byKeyboard && letGo("Put back.")}
      >
        {task.title}
      </Link>
    </CardFace>
  );
});

interface FaceProps {
  task: Task;
  ref?: Ref<HTMLElement>;
  isHeld?: boolean;
  /** The title, as a link. */
  children?: ReactNode;
}

export function CardFace({ task, ref, isHeld, children = task.title }: FaceProps) {
  const model = task.run?.model ?? task.model;
  const labels = labelsOf(task);
  const subtasks = useSubtasks(task);
  const place = placeOfTask(task);
  return (
    <article
      ref={ref}
      className="card"
      aria-label={task.id}
      data-task={task.id}
      data-attention={task.attention ?? attentionWithin(task)}
      data-held={isHeld || undefined}
    >
      <p className="row small muted">
        {isSelectable(task) && <Tick task={task} />}
        <span className="card-id">
          {task.id}
          {task.parent && <span title={`A subtask of ${task.parent}`}> ↳ {task.parent}</span>}
        </span>
        <span className="truncate">
          {[
            task.assignee === "human" && "person",
            task.run ? agentAndAccount(task.run) : task.agent,
            task.race ? "race" : task.batch && task.parallel && atATime(task.parallel),
            model !== "normal" && model,
            (task.run ? task.run.planning : task.plan) && "plan first",
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </p>
      <h3>{children}</h3>
      <CardState task={task} />
      <CardTies task={task} />
      {task.race && <Rivals race={task} />}
      {task.batch ? <BatchProgress batch={task.batch} /> : <SubtaskProgress subtasks={subtasks} />}
      {(labels.length > 0 || task.priority !== "medium" || place.host || place.sandboxed) && (
        <p className="card-chips row wrap">
          <PlaceBadges {...place} />
          {task.priority !== "medium" && (
            <span className={`chip priority-${task.priority}`}>{task.priority}</span>
          )}
          {labels.map((label) => (
            <span key={label} className="chip">
              {label}
            </span>
          ))}
        </p>
      )}
      {task.actions.includes("restore") && (
        <Button icon={ArchiveRestore} onPress={() => setArchived(task, false).catch(toastError)}>
          Restore
        </Button>
      )}
    </article>
  );
}

/** Out of the tab order, since a key ticks the card that has the focus. */
function Tick({ task }: { task: Task }) {
  return (
    <label className="card-tick" title={titleWithKeys(shortcuts.Board.select)}>
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label={`Select ${task.id}`}
        checked={useSelection((keys) => keys.includes(taskKey(task)))}
        onChange={() => toggle(task)}
      />
    </label>
  );
}

/** A batch's card is marked as its tasks' cards would be. */
function attentionWithin({ batch }: Task): Attention | undefined {
  if (batch?.needsYou) return "question";
  return batch?.failed ? "failed" : undefined;
}
