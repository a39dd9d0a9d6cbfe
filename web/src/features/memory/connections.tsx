import { Link } from "@tanstack/react-router";
import { BookOpen, ListTodo } from "lucide-react";
import { useTask } from "@/api/live";
import type { Note } from "@/api/types";
import { notePage, taskPage, useScope } from "@/parts/scope";

/** Where a note came from, and what links to it. */
export function Connections({ note: { project, sources, backlinks } }: { note: Note }) {
  const scope = useScope();
  return (
    <>
      {sources.length > 0 && (
        <section className="stack" aria-label="Sources">
          <h2>Sources</h2>
          <ul className="rows plain-list">
            {sources.map((id) => (
              <TaskRow key={id} project={project} id={id} />
            ))}
          </ul>
        </section>
      )}
      {backlinks.length > 0 && (
        <section className="stack" aria-label="Linked from">
          <h2>Linked from</h2>
          <ul className="rows plain-list">
            {backlinks.map(({ kind, id, title }) =>
              kind === "task" ? (
                <TaskRow key={id} project={project} id={id} />
              ) : (
                <li key={id} className="link-row row">
                  <BookOpen className="muted" />
                  <Link className="truncate" {...notePage({ project, id }, scope)}>
                    {title}
                  </Link>
                </li>
              ),
            )}
          </ul>
        </section>
      )}
    </>
  );
}

function TaskRow(name: { project: string; id: string }) {
  const task = useTask(name);
  return (
    <li className="link-row row">
      <ListTodo className="muted" />
      <Link className="truncate" {...taskPage(name, useScope())}>
        <span className="muted">{name.id}</span> {task?.title}
      </Link>
    </li>
  );
}
