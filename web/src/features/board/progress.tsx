import type { Task } from "@/api/types";
import { attentionLooks, isUnreachable, isWorking } from "@/parts/task-state";

const parts: { name: string; tone: string; has: (task: Task) => boolean }[] = [
  { name: "done", tone: "good", has: (task) => task.finished && !task.attention },
  { name: "working", tone: "working", has: isWorking },
  {
    name: "waiting for you",
    tone: "needs-you",
    has: ({ attention }) => !!attention && attentionLooks[attention].tone === "needs-you",
  },
  { name: "unreachable", tone: "bad", has: isUnreachable },
  { name: "failed", tone: "bad", has: (task) => task.attention === "failed" },
];

export function Progress({ tasks }: { tasks: Task[] }) {
  // A batch counts through its tasks.
  const shown = tasks.filter((task) => !task.archived && !task.batch);
  const counted = parts
    .map((part) => ({ ...part, count: shown.filter(part.has).length }))
    .filter(({ name, count }) => count > 0 || name === "done");
  const words = counted.map(({ name, count }) =>
    name === "done" ? `${count} of ${shown.length} done` : `${count} ${name}`,
  );
  return (
    <figure className="progress row small muted" aria-label="Progress">
      <figcaption className="truncate">{words.join(" · ")}</figcaption>
      <div className="progress-bar">
        {counted.map(
          ({ name, tone, count }) =>
            count > 0 && (
              <span key={name} className={tone} style={{ width: `${(100 * count) / shown.length}%` }} />
            ),
        )}
      </div>
    </figure>
  );
}
