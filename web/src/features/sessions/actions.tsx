import { useNavigate } from "@tanstack/react-router";
import {
  ArrowLeftRight,
  CircleStop,
  Copy,
  ListTodo,
  MessageSquare,
  MessageSquareOff,
  Pencil,
  RotateCw,
  ShieldCheck,
  ShieldOff,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import type { Session } from "@/api/types";
import { useIsReviewer } from "@/parts/cross-review";
import { taskPage, useScope } from "@/parts/scope";
import { interruptCommand, restart, useExplainCommand } from "@/parts/session-commands";
import { SwitchAccount } from "@/parts/switch-account";
import { copy } from "@/ui/copy";
import { toast, toastError } from "@/ui/toast";
import { change, remove, stop } from "./calls";
import { ConfirmClear } from "./confirm-clear";
import { Rename } from "./rename";

/** What can be done with a session. The `main` ones are buttons where there is room. */
export function useActions(session: Session) {
  const navigate = useNavigate();
  const scope = useScope();
  const { id, task, project, state, critical, returns, acceptsMessages } = session;
  const startAgain = () => restart(id).catch(toastError);
  const stopped = () => toast("Stopped.", task ? undefined : { title: "Restart", run: startAgain });
  const marked = () => toast(critical ? "It stays down if it fails." : "It is restarted if it fails.");
  const [open, setOpen] = useState<"clear" | "rename" | "switch">();
  const close = () => setOpen(undefined);
  const isReviewer = useIsReviewer(session);
  const isOver = state === "exited" && !returns;

  const openTask = task && project ? () => navigate(taskPage({ project, id: task }, scope)) : undefined;

  const main = [
    openTask && { title: `Open ${task}`, icon: ListTodo, run: openTask },
    interruptCommand(session),
    !!returns && { title: "Restart now", icon: RotateCw, run: startAgain },
    !isOver && { title: "Stop", icon: CircleStop, run: () => stop(session).then(stopped, toastError) },
    isOver && !task && { title: "Restart", icon: RotateCw, run: startAgain },
    isOver && !task && { title: "Clear", icon: Trash2, run: () => setOpen("clear") },
  ].filter((action) => !!action);
  const more = [
    useExplainCommand(id),
    { title: "Rename…", icon: Pencil, run: () => setOpen("rename") },
    session.agent !== "shell" &&
      !isReviewer && {
        title: "Switch account…",
        icon: ArrowLeftRight,
        run: () => setOpen("switch"),
      },
    {
      title: critical ? "Unmark as critical" : "Mark as critical",
      icon: critical ? ShieldOff : ShieldCheck,
      run: () => change(session, { critical: !critical }).then(marked, toastError),
    },
    session.agent !== "shell" && {
      title: acceptsMessages ? "Keep other agents out" : "Let other agents in",
      icon: acceptsMessages ? MessageSquareOff : MessageSquare,
      run: () =>
        change(session, { acceptsMessages: !acceptsMessages }).then(
          () =>
            toast(`Other agents ${acceptsMessages ? "cannot message or read" : "can message and read"} it.`),
          toastError,
        ),
    },
    state !== "exited" && {
      title: "Copy attach command",
      icon: Copy,
      run: () => copy(`agentboard session attach ${id}`, `\`agentboard session attach ${id}\``),
    },
  ].filter((action) => !!action);

  const dialog =
    open === "clear" ? (
      <ConfirmClear what="this session" clear={() => remove(session)} onClose={close} />
    ) : open === "switch" ? (
      <SwitchAccount session={session} onClose={close} onHandedOver={openTask} />
    ) : (
      open === "rename" && <Rename session={session} onClose={close} />
    );
  return { main, more, dialog };
}
