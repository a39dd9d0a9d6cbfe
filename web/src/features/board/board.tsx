import "./board.css";
import { Link } from "@tanstack/react-router";
import { Archive, SearchX, SquareKanban } from "lucide-react";
import { useMemo } from "react";
import { useProject, useProjects, useTasks } from "@/api/live";
import { useMay } from "@/api/may";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { useCardCommands } from "./card-commands";
import { Composer } from "./composer";
import { type Filter, isNarrowed } from "./filter";
import { Lanes } from "./lanes";
import { QueueNotice } from "./queue-notice";
import { SelectionBar } from "./selection-bar";
import { cleared, Toolbar } from "./toolbar";
import { useLanes } from "./use-lanes";

interface Props {
  filter: Filter;
  onFilter: (change: Filter) => void;
}

export function Board({ filter, onFilter }: Props) {
  const scope = useScope();
  const allProjects = useProjects();
  const projects = useMemo(
    () => allProjects.filter(({ slug }) => !scope || slug === scope),
    [allProjects, scope],
  );
  const tasks = useTasks(scope);
  const may = useMay();
  const lanes = useLanes(projects, tasks, filter);
  const shown = filter.status ? lanes.filter(({ status }) => status === filter.status) : lanes;
  useCardCommands(shown);

  return (
    <div className="board">
      <h1 className="visually-hidden">Board</h1>
      {may("tasks:create") && <Composer key={scope} />}
      <QueueNotice />
      {tasks.length > 0 && (
        <div className="board-tools">
          <Toolbar tasks={tasks} columns={lanes} filter={filter} onFilter={onFilter} />
          <SelectionBar lanes={shown} />
        </div>
      )}
      {lanes.some((lane) => lane.tasks.length > 0) ? (
        <Lanes lanes={shown} scope={scope} isSorted={!!filter.sort} />
      ) : (
        <NoCards filter={filter} onFilter={onFilter} />
      )}
    </div>
  );
}

function NoCards({ filter, onFilter }: Props) {
  const project = useProject(useScope());
  const may = useMay();
  const hasProjects = useProjects().length > 0;
  if (isNarrowed(filter)) {
    return (
      <Empty icon={SearchX} title="No task matches" text="Try other words, or fewer filters.">
        <Button onPress={() => onFilter(cleared)}>Clear filters</Button>
      </Empty>
    );
  }
  if (filter.show === "archived") {
    return (
      <Empty
        icon={Archive}
        title="Nothing is archived"
        text="Archive a task to take it off the board and keep it."
      >
        <Button onPress={() => onFilter({ show: "" })}>Back to the board</Button>
      </Empty>
    );
  }
  if (!hasProjects)
    return <Empty icon={SquareKanban} title="No projects yet" text="Add one at your computer." />;
  if (!may("tasks:create"))
    return <Empty icon={SquareKanban} title="No tasks yet" text="They appear here as they are added." />;
  if (project && !project.path) {
    return (
      <Empty
        icon={SquareKanban}
        title="Write a first task"
        text="Add it in the box above. This project has no repository here, so its tasks wait for a person or a connected agent to take them."
      />
    );
  }
  return (
    <Empty
      icon={SquareKanban}
      title="Write a first task"
      text={
        <>
          Say what you want done in the box above, one task per line. An agent works on it, and you review the
          result before it lands. <code>@name</code> picks the agent, <code>#name</code> groups tasks, and{" "}
          <code>!!</code> asks for the heavy model.
        </>
      }
    >
      {project && !project.check && may("admin") && (
        <Link className="button" to="/settings" search={{ project: project.slug }}>
          Have your tests check the work
        </Link>
      )}
    </Empty>
  );
}
