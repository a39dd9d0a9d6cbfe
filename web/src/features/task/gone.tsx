import { Link } from "@tanstack/react-router";
import { FileX } from "lucide-react";
import { hasKind } from "@/api/error";
import { useTaskDetail } from "@/api/queries";
import type { Task } from "@/api/types";
import { taskReplyKey, useLeftOverDenial } from "@/parts/reply-drafts";
import { useScope } from "@/parts/scope";
import { openTaskForm } from "@/parts/task-form-request";
import { identityKey, type TaskIdentity } from "@/parts/task-identity";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { useUnsent } from "./unsent";

interface Props {
  task: TaskIdentity;
  /** Known if the task went while its page was open. */
  title: string | undefined;
  /** A new task that has its id. */
  successor: Task | undefined;
  /** Lets the page show whichever task has the id. */
  onLeave: () => void;
}

/** In place of a task that is not there. What was being written on it is still at hand. */
export function Gone({ task, title, successor, onLeave }: Props) {
  const scope = useScope();
  const { unsent, forget } = useUnsent(task);
  const { error } = useTaskDetail(task);
  useLeftOverDenial(taskReplyKey(task), false);
  function onCreated() {
    forget();
    onLeave();
  }
  const rescue = () =>
    openTaskForm({
      mode: "new",
      source: identityKey(task),
      given: { title, description: unsent },
      onCreated,
    });

  return (
    <Empty
      icon={FileX}
      title={title || successor ? `${task.id} is gone` : `There is no task ${task.id}`}
      text={
        successor
          ? `It was deleted, and a new task has its id: ${successor.title}`
          : "Its file was deleted, moved or damaged, or the link is wrong. If the file comes back, so does this page."
      }
    >
      {!hasKind(error, "not_found") && <ErrorText error={error} />}
      {unsent && (
        <div className="unsent stack">
          <h3>What you had written is kept</h3>
          <Output label="Unsent text" text={unsent} from="start" />
        </div>
      )}
      <div className="row wrap">
        <Link className="button" to="/board" search={{ project: scope }}>
          Go to the board
        </Link>
        {!successor && (
          <Link className="button" to="/bin" search={{ project: scope }}>
            Look in the bin
          </Link>
        )}
        {successor && <Button onPress={onLeave}>Open the new {task.id}</Button>}
        {unsent && (
          <Button variant="primary" onPress={rescue}>
            Make a new task of it
          </Button>
        )}
      </div>
    </Empty>
  );
}
