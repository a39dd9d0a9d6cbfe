// Ties each screen to its URL.

import { useCanGoBack, useNavigate, useParams, useRouter, useSearch } from "@tanstack/react-router";
import { lazy, Suspense } from "react";
import { taskKey } from "@/api/board-state";
import { useProjects } from "@/api/live";
import { Board } from "@/features/board/board";
import { Inbox } from "@/features/inbox/inbox";
import { AddProject } from "@/features/projects/add-project";
import { useScope } from "@/parts/scope";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";

const TaskView = lazy(() => import("./task-view"));
const SessionItem = lazy(() => import("./session-item"));

export function BoardScreen() {
  const filter = useSearch({ from: "/board" });
  const navigate = useNavigate({ from: "/board" });
  if (useProjects().length === 0) return <AddProject />;
  return (
    <Board
      filter={filter}
      onFilter={(change) => navigate({ search: (now) => ({ ...now, ...change }), replace: true })}
    />
  );
}

export function InboxScreen() {
  const { item: chosen, project, ...view } = useSearch({ from: "/inbox" });
  const navigate = useNavigate({ from: "/inbox" });
  return (
    <Inbox
      chosen={chosen}
      renderItem={({ key, task, session }) => (
        <Suspense>
          {task ? (
            <TaskView
              name={task}
              view={key === chosen ? view : {}}
              onView={(next) => navigate({ search: { project, item: key, ...next }, replace: true })}
            />
          ) : (
            <SessionItem session={session} />
          )}
        </Suspense>
      )}
    />
  );
}

const taskRoute = "/projects/$project/tasks/$id";

export function TaskScreen() {
  const { project, id } = useParams({ from: taskRoute });
  const { from, tab, run } = useSearch({ from: taskRoute });
  const navigate = useNavigate({ from: taskRoute });
  const { history } = useRouter();
  const canGoBack = useCanGoBack();
  const scope = useScope();
  const close = () => (canGoBack ? history.back() : navigate({ to: "/board", search: { project: scope } }));
  useCommands([{ title: "Close the task", keys: shortcuts.Anywhere.close.keys, run: close }]);

  // Ids ignore case.
  const name = { project, id: id.toUpperCase() };
  return (
    <Suspense>
      <TaskView
        key={taskKey(name)}
        name={name}
        view={{ tab, run }}
        onView={(next) => navigate({ search: { from, ...next }, replace: true })}
      />
    </Suspense>
  );
}
