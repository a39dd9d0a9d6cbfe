import { useMutation } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import {
  Archive,
  ArchiveRestore,
  ArrowLeftRight,
  Check,
  CornerDownRight,
  Flag,
  Link2,
  ListChecks,
  ListPlus,
  ListTree,
  LockOpen,
  Play,
  Reply,
  RotateCcw,
  RotateCw,
  Settings2,
  ShieldOff,
  Square,
  Trash2,
  Undo2,
} from "lucide-react";
import { useState } from "react";
import { taskKey } from "@/api/board-state";
import { api, ofTask } from "@/api/client";
import { useAncestors, useSession } from "@/api/live";
import { useMay } from "@/api/may";
import { useHasFile } from "@/api/queries";
import type { Action, Task } from "@/api/types";
import { withUndo } from "@/parts/bin-calls";
import { isWritten, useDrafts } from "@/parts/review-drafts";
import { taskPage, useScope } from "@/parts/scope";
import { interruptCommand, restart, useExplainCommand } from "@/parts/session-commands";
import * as calls from "@/parts/task-calls";
import { openTaskForm } from "@/parts/task-form-request";
import { hasOpenRun } from "@/parts/task-state";
import { type Command, useCommands } from "@/ui/commands";
import { useHasSettled } from "@/ui/decision";
import { count } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import type { Offer, TaskDialog } from "./action";
import { FollowUpDialog, OverrideDialog, RetryDialog, SwitchAccountDialog, UnsentDialog } from "./dialogs";
import { useLandingActions } from "./landing-actions";
import { ParentDialog, PrerequisiteDialog } from "./relations";
import { FlagDialog, SendBackDialog } from "./remarks";

const keys = shortcuts.Task;

/** All that can be done with a task, likeliest first. It is offered to the palette and the keys too. */
export function useActions(task: Task, showsEarlierRun: boolean) {
  const [Dialog, setDialog] = useState<TaskDialog>();
  const call = useMutation({
    mutationFn: ({ act }: { title: string; act: () => Promise<unknown> }) => act(),
    onError: toastError,
  });
  const can = (action: Action) => task.actions.includes(action);
  const calling = (title: string, act: () => Promise<unknown>) => ({
    title,
    run: () => {
      if (!(call.isPending && call.variables.title === title)) call.mutate({ title, act });
    },
  });
  const opening = (title: string, dialog: TaskDialog) => ({
    title,
    run: () => setDialog(() => dialog),
  });

  const unsent = useDrafts(task)[0].filter(isWritten).length;
  const [unconfirmed, setUnconfirmed] = useState<Command>();
  const approving = (title: string, act: () => Promise<unknown>) => {
    const command = calling(title, act);
    return unsent > 0 ? { title, run: () => setUnconfirmed(command) } : command;
  };

  const { run } = task;
  const isReady = task.attention === "review";
  const hasChanges = !!run?.changedFiles;
  const landing = useLandingActions(task, { calling, approving, opening });
  const hasFile = useHasFile(task);
  const may = useMay();
  const mayEdit = hasFile && may("vault:write");
  const acceptTitle = task.handedIn
    ? "Accept"
    : run?.inCheckout && hasChanges
      ? "Keep the changes"
      : "Mark as done";
  const hasEnded = task.attention === "failed" || run?.phase === "stopped";
  const session = useSession(run?.session);
  const interrupt = interruptCommand(session);
  const explain = useExplainCommand(run?.session);
  // A stalled run has its buttons beside its reason.
  const hasStalled = task.attention === "stalled";

  const navigate = useNavigate();
  const scope = useScope();
  const isOwnPage = !!useParams({ strict: false }).id;
  const parent = useAncestors(task).at(-1);
  async function remove() {
    await withUndo(api.DELETE("/api/projects/{project}/tasks/{id}", { params: ofTask(task) }));
    if (!isOwnPage) return;
    if (parent) await navigate({ ...taskPage(parent, scope), replace: true });
    else await navigate({ to: "/board", search: { project: scope }, replace: true });
  }

  const offered: Offer[] = [
    ...landing.likely,
    !landing.merges &&
      can("accept") && {
        ...approving(acceptTitle, () => calls.accept(task)),
        isVerdict: true,
        icon: Check,
        keys: isReady ? keys.merge.keys : undefined,
        isProminent: isReady,
      },
    !!task.handedIn &&
      may("vault:write") && {
        ...opening("Send back…", SendBackDialog),
        icon: Reply,
        keys: keys.sendBack.keys,
        isProminent: true,
      },
    can("release") && {
      ...calling("Release the claim", () => calls.post(task, "release")),
      icon: LockOpen,
      isProminent: true,
      isCalm: true,
    },
    can("restore") && {
      ...calling("Restore", () => calls.setArchived(task, false)),
      icon: ArchiveRestore,
      keys: keys.archive.keys,
      isProminent: true,
    },
    can("undo") && {
      ...calling(task.race ? "Bring the others back" : "Undo discard", () => calls.undo(task)),
      icon: Undo2,
      isProminent: run?.phase === "discarded" || (task.race && !task.finished),
      isCalm: task.race,
    },
    can("follow_up") && {
      ...opening(unsent > 0 ? `Follow up with ${count(unsent, "comment")}` : "Follow up", FollowUpDialog),
      icon: CornerDownRight,
      keys: keys.followUp.keys,
      isProminent: true,
    },
    can("retry") && {
      ...calling("Retry", () => calls.retry(task)),
      icon: RotateCcw,
      keys: keys.retry.keys,
      isProminent: hasEnded || (!!task.batch && !task.race),
    },
    can("queue") && {
      ...calling("Queue", () => calls.post(task, "queue")),
      icon: ListPlus,
      keys: keys.queue.keys,
      isProminent: !hasEnded,
    },
    can("start") && {
      title: "Start now",
      run: () => openTaskForm({ mode: "start", task }),
      icon: Play,
      keys: keys.start.keys,
      isProminent: !hasEnded,
    },
    !!session?.returns &&
      may("sessions:control") && {
        ...calling("Restart now", () => restart(session.id)),
        icon: RotateCw,
        isProminent: true,
        isCalm: true,
      },
    can("stop") && {
      ...calling(run?.phase === "landing" ? "Take out of the merge queue" : "Stop", () =>
        calls.post(task, "stop"),
      ),
      icon: Square,
      keys: keys.stop.keys,
      isProminent: !isReady && run?.phase !== "ready" && !hasEnded && !hasStalled,
      isCalm: true,
    },
    interrupt && may("sessions:control") && { ...interrupt, isProminent: true, isCalm: true },
    can("discard") && {
      ...calling("Discard", () => calls.discard(task)),
      isVerdict: true,
      icon: Trash2,
      keys: keys.discard.keys,
      isProminent: isReady || hasEnded,
      isCalm: true,
    },
    ...landing.others,
    can("retry") && { ...opening("Retry with options…", RetryDialog), icon: RotateCcw },
    can("check") && { ...calling("Check the work as it is", () => calls.check(task)), icon: ListChecks },
    can("override") && { ...opening("Override the check…", OverrideDialog), icon: ShieldOff },
    may("vault:write") &&
      task.blocked &&
      !hasOpenRun(task) && {
        ...calling("Clear the needs-input flag", () => calls.setFlag(task, false)),
        icon: Flag,
      },
    may("vault:write") &&
      !task.blocked &&
      !task.finished &&
      !hasOpenRun(task) && {
        ...opening("Flag as needing input…", FlagDialog),
        icon: Flag,
        keys: keys.flag.keys,
      },
    mayEdit && { ...opening("Set the parent…", ParentDialog), icon: ListTree },
    mayEdit && !task.batch && { ...opening("Wait for a task…", PrerequisiteDialog), icon: Link2 },
    session &&
      may("sessions:control") &&
      hasOpenRun(task) && { ...opening("Switch account…", SwitchAccountDialog), icon: ArrowLeftRight },
    explain,
    mayEdit && {
      title: "Edit details…",
      run: () => openTaskForm({ mode: "edit", task }),
      icon: Settings2,
      keys: keys.details.keys,
    },
    can("archive") && {
      ...calling("Archive", () => calls.setArchived(task, true)),
      icon: Archive,
      keys: keys.archive.keys,
      isProminent: task.finished,
      isCalm: true,
    },
    mayEdit && { ...calling(keys.delete.title, remove), icon: Trash2, keys: keys.delete.keys },
  ];
  const shown = offered
    .filter((action) => !!action)
    .filter(({ isVerdict }) => !(isVerdict && showsEarlierRun));
  const buttons = shown.filter(({ isProminent }) => isProminent).map(({ title }) => title);
  const hasSettled = useHasSettled(
    [taskKey(task), run?.id, landing.version, buttons].join(),
    landing.isLoaded,
  );
  const actions = shown.map((action) => ({ ...action, isInert: action.isVerdict && !hasSettled }));
  useCommands(actions);

  return {
    actions,
    pending: call.isPending ? call.variables.title : undefined,
    dialog: unconfirmed ? (
      <UnsentDialog unsent={unsent} command={unconfirmed} onClose={() => setUnconfirmed(undefined)} />
    ) : (
      Dialog && <Dialog task={task} onClose={() => setDialog(undefined)} />
    ),
  };
}
