// What the daemon made of the composer's text.

import type { Schemas } from "@/api/types";
import { count } from "@/ui/format";

type Todo = Schemas["TodoPreview"];

const mostListed = 50;
const mostInView = 7;

export function TodoChips({ todo, project }: { todo: Todo; project: string | undefined }) {
  const chips = [
    todo.afterPrevious && "after the one above",
    todo.project !== project && todo.project,
    todo.agent,
    todo.group,
    todo.model && `${todo.model} model`,
  ];
  return [...new Set(chips)].map(
    (chip) =>
      chip && (
        <span key={chip} className="chip">
          {chip}
        </span>
      ),
  );
}

export function TodoList({
  preview,
  project,
}: {
  preview: Schemas["TodosPreview"];
  project: string | undefined;
}) {
  const { todos, skipped } = preview;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls by keyboard */}
      <ol className="todo-list plain-list" aria-label="Tasks to add" tabIndex={0}>
        {todos.slice(0, mostListed).map((todo, index) => (
          <li key={index} className="row">
            <span className="todo-number mono muted">{index + 1}</span>
            <span className="truncate">{todo.title}</span>
            <TodoChips todo={todo} project={project} />
          </li>
        ))}
        {todos.length > mostListed && <li className="row muted">And {todos.length - mostListed} more.</li>}
      </ol>
      {todos.length > mostInView && (
        <p className="small muted">{count(todos.length, "task")} in all. The list scrolls.</p>
      )}
      {skipped.length > 0 && (
        <p className="small muted truncate">
          Leaves out {count(skipped.length, "line")}: {skipped.join(" · ")}
        </p>
      )}
    </>
  );
}

/** Paints the markers over the text area. A word counts as one if the daemon kept it out of the titles. */
export function Markers({ text, todos }: { text: string; todos: Todo[] }) {
  // Longer text scrolls, and the paint would not follow.
  if (text.length > 300 || text.split("\n").length > 6) return null;
  const inTitles = new Set(todos.flatMap(({ title }) => title.split(" ")));
  const isMarker = (word: string) => /^(?:!|[@#+][^#])/.test(word) && !inTitles.has(word);
  return (
    <div className="markers" aria-hidden>
      {text.split(/(\s+)/).map((word, index) => (isMarker(word) ? <mark key={index}>{word}</mark> : word))}
    </div>
  );
}
