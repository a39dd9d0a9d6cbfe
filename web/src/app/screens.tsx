// Ties each screen to its URL.

import { useCanGoBack, useNavigate, useParams, useRouter, useSearch } from "@tanstack/react-router";
import { taskKey } from "@/api/board-state";
import { useProjects } from "@/api/live";
import { useMay } from "@/api/may";
import { Board } from "@/features/board/board";
import type { Filter } from "@/features/board/filter";
import { ApproveAll } from "@/features/inbox/approve-all";
import { Inbox } from "@/features/inbox/inbox";
import { AddProject } from "@/features/projects/add-project";
import { useScope } from "@/parts/scope";
import { useCommands } from "@/ui/commands";
import { onDemand } from "@/ui/on-demand";
import { shortcuts } from "@/ui/shortcuts";

const TaskView = onDemand(() => import("./task-view"));
const SessionItem = onDemand(() => import("./session-item"));
const AccountItem = onDemand(() => import("./account-item"));
const FlowItem = onDemand(() => import("@/features/flows/flow-item"));

export const SessionPage = onDemand(() => import("./session-page"));
export const SessionBoard = onDemand(() => import("@/features/sessions/session-board"));
export const Conversations = onDemand(() => import("@/features/conversations/conversations"));
export const Groups = onDemand(() => import("@/features/groups/groups"));
export const Servers = onDemand(() => import("@/features/equipment/servers"));
export const Skills = onDemand(() => import("@/features/equipment/skills"));
export const AgentsPage = onDemand(() => import("./agents-page"));
export const AccountsPage = onDemand(() => import("./accounts-page"));
export const QueueOptions = onDemand(() => import("@/features/queue/queue-options"));
export const UsagePage = onDemand(() => import("@/features/usage/usage-page"));
export const Activity = onDemand(() => import("@/features/activity/activity"));
export const Memory = onDemand(() => import("@/features/memory/memory"));
export const NotePage = onDemand(() => import("@/features/memory/note-page"));
export const Branches = onDemand(() => import("@/features/branches/branches"));
export const Issues = onDemand(() => import("@/features/issues/issues"));
export const Settings = onDemand(() => import("./settings-page"));
export const CanvasPage = onDemand(() => import("./canvas-page"));
export const Summary = onDemand(() => import("@/features/summary/summary"));
export const Templates = onDemand(() => import("@/features/templates/templates"));
export const Flows = onDemand(() => import("@/features/flows/flows"));
export const FlowPage = onDemand(() => import("@/features/flows/flow-page"));
export const Secrets = onDemand(() => import("@/features/secrets/secrets"));
export const Phone = onDemand(() => import("@/features/phone/phone"));
export const Tokens = onDemand(() => import("@/features/tokens/tokens"));
export const Hosts = onDemand(() => import("@/features/hosts/hosts"));
export const Channels = onDemand(() => import("@/features/channels/channels"));
export const Conductors = onDemand(() => import("@/features/conductors/conductors"));
export const Bin = onDemand(() => import("@/features/bin/bin"));
export const Rules = onDemand(() => import("@/features/rules/rules"));

// The first screen does without the task page, but whoever touches it will want that soon.
for (const type of ["pointerdown", "keydown"]) {
  // A failure is reported when the page is opened.
  addEventListener(type, () => TaskView.preload().catch(() => {}), { once: true, capture: true });
}

export function BoardScreen() {
  const filter = useSearch({ from: "/board" });
  const navigate = useNavigate({ from: "/board" });
  const may = useMay();
  if (useProjects().length === 0 && may("admin")) return <AddProject />;
  return (
    <Board
      filter={filter}
      onFilter={(change) => navigate({ search: (now: Filter) => ({ ...now, ...change }), replace: true })}
    />
  );
}

export function InboxScreen() {
  const { item: chosen, project, dialog, tab, run } = useSearch({ from: "/inbox" });
  const navigate = useNavigate({ from: "/inbox" });
  const setDialog = (dialog?: string) =>
    navigate({ search: (now: object) => ({ ...now, dialog }), replace: true });
  return (
    <>
      <Inbox
        chosen={chosen}
        onApproveAll={() => setDialog("approve-all")}
        renderItem={({ key, task, session, account, flow }) =>
          task ? (
            <TaskView
              name={task}
              view={key === chosen ? { tab, run } : {}}
              onView={(next) => navigate({ search: { project, item: key, ...next }, replace: true })}
            />
          ) : account ? (
            <AccountItem account={account} />
          ) : flow ? (
            <FlowItem flow={flow} />
          ) : (
            <SessionItem session={session} />
          )
        }
      />
      {dialog === "approve-all" && <ApproveAll scope={project} onClose={() => setDialog()} />}
    </>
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
    <TaskView
      key={taskKey(name)}
      name={name}
      view={{ tab, run }}
      onView={(next) => navigate({ search: { from, ...next }, replace: true })}
    />
  );
}
