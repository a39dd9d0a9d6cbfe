import type { Task } from "@/api/types";
import { Versions } from "@/parts/versions";
import { Ago } from "@/ui/time";

export function Updates({ detail }: { detail: Task }) {
  const updates = detail.updates ?? [];
  const activity = detail.activity ?? [];
  return (
    <div className="task-section">
      {updates.length === 0 && <p className="muted">Each change to the description is kept here.</p>}
      <Versions updates={updates} current={detail.description ?? ""} />
      {activity.length > 0 && (
        <details className="fold">
          <summary className="muted">Activity ({activity.length})</summary>
          <ul className="plain-list">
            {activity.map(({ note, author, timestamp }) => (
              <li key={`${timestamp} ${note}`} className="sentence">
                {note}{" "}
                <span className="small muted">
                  {author} · <Ago at={timestamp} />
                </span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
