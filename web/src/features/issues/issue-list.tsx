import { ListChecks, ShieldAlert } from "lucide-react";
import { useState } from "react";
import { useMay } from "@/api/may";
import type { Issue, Project, Task } from "@/api/types";
import { TaskLine } from "@/parts/task-line";
import { useCommands } from "@/ui/commands";
import { ErrorText } from "@/ui/error-text";
import { Checkbox } from "@/ui/field";
import { count } from "@/ui/format";
import { reveal } from "@/ui/reveal";
import { shortcuts } from "@/ui/shortcuts";
import { FixIssue } from "./fix-issue";
import { IssueFacts } from "./issue-facts";
import { useQueueIssues } from "./queries";
import { QueueButtons } from "./queue-buttons";

interface Props {
  project: Project;
  issues: Issue[];
  /** By the number of their issue. */
  tasks: Map<number, Task>;
  onOpen: (number: number) => void;
}

const keys = shortcuts.Issues;

export function IssueList({ project, issues, tasks, onOpen }: Props) {
  const [ticked, setTicked] = useState<number[]>([]);
  const queue = useQueueIssues(project.slug);
  const may = useMay();
  const mayQueue = may("tasks:control");
  const free = issues.filter(({ number }) => !tasks.has(number));
  // An outsider's is queued only from where its text is shown.
  const selectable = free.filter(({ outsider }) => !outsider).map(({ number }) => number);
  const outsiders = free.length - selectable.length;
  // One that the filter hides is not queued. The oldest goes first.
  const chosen = selectable.filter((number) => ticked.includes(number)).sort((a, b) => a - b);
  const hasAll = chosen.length > 0 && chosen.length === selectable.length;
  const toggleAll = () => setTicked(hasAll ? [] : selectable);
  useCommands([mayQueue && selectable.length > 0 && { ...keys.selectAll, icon: ListChecks, run: toggleAll }]);
  if (issues.length === 0) return <p className="muted">No issue matches.</p>;

  return (
    <section aria-label="Open issues">
      {mayQueue && (
        <div className="issue-bar">
          <div className="row wrap">
            <Checkbox checked={hasAll} onChange={toggleAll}>
              <span>
                Select all {selectable.length}
                {outsiders > 0 && <span className="muted"> · leaves out {outsiders} by outsiders</span>}
              </span>
            </Checkbox>
            <QueueButtons
              project={project}
              title={chosen.length > 0 ? `Queue ${count(chosen.length, "issue")}` : "Queue"}
              keys={keys.queue.keys}
              isDisabled={chosen.length === 0}
              isPending={queue.isPending}
              onQueue={(how) =>
                queue.mutate(
                  { ...how, issues: chosen.map((number) => ({ number })) },
                  { onSuccess: () => setTicked([]) },
                )
              }
            />
          </div>
          <ErrorText error={queue.error} />
        </div>
      )}
      <ul className="rows plain-list">
        {issues.map((issue) => {
          const { number, title, outsider } = issue;
          const task = tasks.get(number);
          return (
            <li key={number} className="issue" aria-label={`#${number}`}>
              {task || outsider || !mayQueue ? (
                <span className="issue-tick">{outsider && <ShieldAlert className="muted" />}</span>
              ) : (
                <label className="issue-tick checkbox">
                  <input
                    type="checkbox"
                    aria-label={`Select #${number}`}
                    checked={ticked.includes(number)}
                    onChange={({ target }) =>
                      setTicked(
                        target.checked ? [...ticked, number] : ticked.filter((other) => other !== number),
                      )
                    }
                  />
                </label>
              )}
              <div className="issue-text">
                <button type="button" className="issue-title" onClick={() => onOpen(number)}>
                  {reveal(title)}
                </button>
                <IssueFacts issue={issue} />
                {task && <TaskLine task={task} />}
              </div>
              {!task && !outsider && may("admin") && <FixIssue project={project.slug} issue={issue} />}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
