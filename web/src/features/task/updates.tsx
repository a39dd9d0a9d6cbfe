import type { Task } from "@/api/types";
import { Markdown } from "@/parts/markdown";
import { Ago } from "@/ui/time";

export function Updates({ detail }: { detail: Task }) {
  const updates = detail.updates ?? [];
  const activity = detail.activity ?? [];
  return (
    <div className="task-section">
      {updates.length === 0 && <p className="muted">Each change to the description is kept here.</p>}
      {updates.map(({ version, summary, author, timestamp, description }) => (
        <details key={`${version} ${timestamp}`} className="fold">
          <summary>
            <span className="chip">v{version}</span> {summary}{" "}
            <span className="small muted">
              {author} · <Ago at={timestamp} />
            </span>
          </summary>
          <Markdown text={description || "No description."} />
        </details>
      ))}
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
