import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { RotateCcw } from "lucide-react";
import { optimistically } from "@/api/live";
import { useMay } from "@/api/may";
import type { Task } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { mostBatchTasks } from "@/parts/batch";
import { atATime } from "@/parts/limits";
import { taskPage, useScope } from "@/parts/scope";
import { change, retry } from "@/parts/task-calls";
import { lookOf } from "@/parts/task-state";
import { Button } from "@/ui/button";
import { Sentence } from "@/ui/error-text";
import { Select } from "@/ui/field";
import { toastError } from "@/ui/toast";

const limits = Array.from({ length: mostBatchTasks }, (_, index) => ({
  value: `${index + 1}`,
  label: atATime(index + 1),
}));

export function BatchLimit({ task }: { task: Task }) {
  const may = useMay();
  const set = (parallel: number) => optimistically(task, { parallel }, change(task, { parallel }));
  return (
    <Select
      aria-label="How many run at once"
      value={`${task.parallel}`}
      disabled={!may("vault:write")}
      options={limits}
      onChange={(limit) => set(Number(limit)).catch(toastError)}
    />
  );
}

/** One of a batch's tasks. It has no card, so its row says what a card would. */
export function BatchTask({ task }: { task: Task }) {
  const { icon: Icon, tone } = lookOf(task);
  const again = useMutation({ mutationFn: () => retry(task), onError: toastError });
  const hasEnded = task.attention === "failed" || task.run?.failed || task.run?.phase === "stopped";
  return (
    <li className="batch-task link-row row" aria-label={task.id}>
      <Icon className={task.finished ? "good" : tone} />
      <div className="grow">
        <p className="row">
          <span className="fixed small muted">{task.id}</span>
          <Link className="grow truncate" title={task.title} {...taskPage(task, useScope())}>
            {task.title}
          </Link>
          <span className="fixed small muted wide-only">
            {task.run ? agentAndAccount(task.run) : task.agent}
          </span>
        </p>
        <p className={`small ${tone}`}>
          <Sentence text={task.reason} />
        </p>
      </div>
      {hasEnded && task.actions.includes("retry") && (
        <Button
          icon={RotateCcw}
          aria-label={`Retry ${task.id}`}
          isPending={again.isPending}
          onPress={() => again.mutate()}
        >
          Retry
        </Button>
      )}
    </li>
  );
}
