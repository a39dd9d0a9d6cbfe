import { Link } from "@tanstack/react-router";
import { FileX } from "lucide-react";
import { taskKey } from "@/api/board-state";
import { hasKind } from "@/api/error";
import type { TaskName } from "@/api/types";
import { useScope } from "@/parts/scope";
import { openTaskForm } from "@/parts/task-form-request";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { useUnsent } from "./unsent";

interface Props {
  name: TaskName;
  /** Known if the task went while its page was open. */
  title: string | undefined;
  error: unknown;
}

/** In place of a task that is not there. What was being written on it is still at hand. */
export function Gone({ name, title, error }: Props) {
  const scope = useScope();
  const { unsent, forget } = useUnsent(name);
  const rescue = () =>
    openTaskForm({ mode: "new", source: taskKey(name), title, description: unsent, onCreated: forget });

  return (
    <Empty
      icon={FileX}
      title={title ? `${name.id} is gone` : `There is no task ${name.id}`}
      text="Its file was deleted, moved or damaged, or the link is wrong. If the file comes back, so does this page."
    >
      {!hasKind(error, "not_found") && <ErrorText error={error} />}
      {unsent && (
        <div className="unsent stack">
          <h3>What you had written is kept</h3>
          <Output label="Unsent text" text={unsent} from="start" />
        </div>
      )}
      <div className="row">
        <Link className="button" to="/board" search={{ project: scope }}>
          Go to the board
        </Link>
        {unsent && (
          <Button variant="primary" onPress={rescue}>
            Make a new task of it
          </Button>
        )}
      </div>
    </Empty>
  );
}
