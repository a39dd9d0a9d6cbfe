import { TriangleAlert } from "lucide-react";
import type { Task } from "@/api/types";
import { Output } from "@/ui/output";
import { useUnsent } from "./unsent";

/** In place of the state of a task of which only the run is left. */
export function MissingFile({ task }: { task: Task }) {
  const { unsent } = useUnsent(task);
  return (
    <section className="task-attention panel stack" role="alert" data-attention="failed">
      <p className="task-reason bad">
        <TriangleAlert />
        Its file is missing or damaged.
      </p>
      <p className="muted">
        Its work is kept, and you can still decide on it. Editing and commenting come back with the file.
      </p>
      {unsent && (
        <>
          <h2>What you had written is kept</h2>
          <Output label="Unsent text" text={unsent} from="start" />
        </>
      )}
    </section>
  );
}
