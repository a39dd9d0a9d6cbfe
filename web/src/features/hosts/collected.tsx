import { Link } from "@tanstack/react-router";
import { taskKey } from "@/api/board-state";
import type { Schemas } from "@/api/types";
import { taskPage, useScope } from "@/parts/scope";
import { Sentence } from "@/ui/error-text";
import { count } from "@/ui/format";

export function Collected({ tasks }: { tasks: Schemas["Collected"][] }) {
  const scope = useScope();
  return (
    <div role="status">
      <p className="muted">
        {tasks.length > 0 ? `${count(tasks.length, "task")} came back:` : "Nothing new has come back."}
      </p>
      {tasks.map(({ task, title, reason }) => (
        <p key={taskKey(task)} className="sentence">
          <Link className="link" {...taskPage(task, scope)}>
            {task.id}
          </Link>{" "}
          {title}{" "}
          <span className="muted">
            · <Sentence text={reason} />
          </span>
        </p>
      ))}
    </div>
  );
}
