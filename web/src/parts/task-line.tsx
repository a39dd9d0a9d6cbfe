import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Task } from "@/api/types";
import { taskPage, useScope } from "./scope";
import { lookOf } from "./task-state";

/** A task in another thing's row: its state, and a link to it. */
export function TaskLine({ task, children }: { task: Task; children?: ReactNode }) {
  const { icon: Icon, tone } = lookOf(task);
  return (
    <p className="task-line row small">
      <Icon className={tone} role="img" aria-label={task.reason} />
      <Link className="truncate" title={task.reason} {...taskPage(task, useScope())}>
        <span className="link">{task.id}</span> {task.title}
      </Link>
      {children}
    </p>
  );
}
