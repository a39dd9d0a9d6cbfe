import { useNavigate, useParams } from "@tanstack/react-router";
import {
  Archive,
  ArchiveRestore,
  ArrowLeftRight,
  CircleStop,
  Copy,
  CopyPlus,
  Eye,
  EyeOff,
  FolderInput,
  Forward,
  GitFork,
  GitMerge,
  ListTodo,
  type LucideIcon,
  MessageSquare,
  MessageSquareOff,
  MessageSquarePlus,
  Pencil,
  Plug,
  RotateCw,
  Settings2,
  ShieldCheck,
  ShieldOff,
  StickyNote,
  Trash2,
  Wrench,
} from "lucide-react";
import { useMay } from "@/api/may";
import type { Schemas, Session } from "@/api/types";
import { useIsReviewer } from "@/parts/cross-review";
import { archive, remove, restore } from "@/parts/put-away";
import { taskPage, useScope } from "@/parts/scope";
import { interruptCommand, restart, useExplainCommand } from "@/parts/session-commands";
import { copy } from "@/ui/copy";
import { toast, toastError } from "@/ui/toast";
import { change, duplicate, restartWith, stop } from "./calls";
import { type DialogRequest, openDialog } from "./dialog-request";

/** What can be done with a session. The `main` ones are buttons where there is room. */
export function useActions(session: Session) {
  const navigate = useNavigate();
  const scope = useScope();
  const may = useMay();
  const explain = useExplainCommand(session.id);
  const isOwnPage = useParams({ strict: false, select: (params) => params.id === session.id });
  const isReviewer = useIsReviewer(session);
  const { id, task, project, state, critical, returns, acceptsMessages, archived, unseen, pane } = session;
  const isOver = state === "exited" && !returns;
  const isAgent = session.agent !== "shell";
  // What runs in tmux is the user's to start and to end.
  const isOurs = !pane;
  // The forms of some actions offer this machine's folders, accounts, servers and sessions.
  const isHere = !session.host;

  const calling = (title: string, icon: LucideIcon, act: () => Promise<unknown>) => ({
    title,
    icon,
    run: () => void act().catch(toastError),
  });
  const opening = (title: string, icon: LucideIcon, kind: DialogRequest["kind"]) => ({
    title,
    icon,
    run: () => openDialog(kind, session),
  });
  const setting = (body: Schemas["SessionChange"], said: string) => () =>
    change(session, body).then(() => toast(said));

  const again = pane && (!isOver || session.exit?.how === "stopped") ? "Follow again" : "Restart";
  const startAgain = calling(again, RotateCw, () => restart(id));
  async function stopIt() {
    const { reason } = await stop(session);
    toast(pane ? reason : "Stopped.", task ? undefined : startAgain);
  }
  async function duplicateIt() {
    const made = await duplicate(session);
    const open = () => navigate({ to: "/sessions/$id", params: { id: made.id }, search: { project: scope } });
    toast(`Started ${made.title}.`, { title: "Open", run: open });
  }
  const removal = !task && calling(pane ? "Remove its card" : "Remove", Trash2, () => remove(session));

  const openTask =
    !!task &&
    !!project &&
    calling(`Open ${task}`, ListTodo, () => navigate(taskPage({ project, id: task }, scope)));
  const toOpen = openTask ? [openTask] : [];
  // All else is for its host to answer.
  if (state === "unreachable") return { main: toOpen, more: [] };
  if (!may("sessions:control")) return { main: toOpen, more: explain ? [explain] : [] };

  const main = [
    openTask,
    interruptCommand(session),
    may("tasks:merge") && !!session.worktree && opening("Finish…", GitMerge, "finish"),
    !!returns && { ...startAgain, title: "Restart now" },
    !isOver && calling(pane ? "Stop following" : "Stop", CircleStop, stopIt),
    archived ? calling("Restore", ArchiveRestore, () => restore(id)) : isOver && !task && startAgain,
    isOver && removal,
  ].filter((action) => !!action);
  const more = [
    explain,
    session.canFork && opening("Fork…", GitFork, "fork"),
    calling("Duplicate", CopyPlus, duplicateIt),
    isHere && opening("Send output to…", Forward, "forward"),
    opening("Rename…", Pencil, "rename"),
    opening("Notes…", StickyNote, "notes"),
    isHere && !task && opening("Move to group…", FolderInput, "group"),
    // Its own page is being looked at, which takes the mark off again.
    !isOwnPage &&
      calling(unseen ? "Mark as seen" : "Mark as unseen", unseen ? Eye : EyeOff, () =>
        change(session, { unseen: !unseen }),
      ),
    isHere && isOurs && !task && opening("Change agent, folder or arguments…", Settings2, "program"),
    isHere && isOurs && isAgent && !isReviewer && opening("Switch account…", ArrowLeftRight, "account"),
    may("admin") && isHere && isOurs && isAgent && !isReviewer && opening("MCP servers…", Plug, "servers"),
    isOurs &&
      isAgent &&
      !task &&
      calling("Restart in a new conversation", MessageSquarePlus, () =>
        restartWith(session, { fresh: true }).then(() => toast("Restarted in a new conversation.")),
      ),
    !!session.worktree &&
      calling("Run the set-up again", Wrench, () =>
        restartWith(session, { setUp: true }).then(() => toast("The set-up command is running again.")),
      ),
    isOurs &&
      (critical
        ? calling("Unmark as critical", ShieldOff, setting({ critical: false }, "It stays down if it fails."))
        : calling(
            "Mark as critical",
            ShieldCheck,
            setting({ critical: true }, "It is restarted if it fails."),
          )),
    isHere &&
      isAgent &&
      calling(
        acceptsMessages ? "Keep other agents out" : "Let other agents in",
        acceptsMessages ? MessageSquareOff : MessageSquare,
        setting(
          { acceptsMessages: !acceptsMessages },
          `Other agents ${acceptsMessages ? "cannot message or read" : "can message and read"} it.`,
        ),
      ),
    state !== "exited" && calling("Copy attach command", Copy, () => copyAttachCommand(session)),
    !task && !archived && calling("Archive", Archive, () => archive(session)),
    !isOver && removal,
  ].filter((action) => !!action);
  return { main, more };
}

export function copyAttachCommand({ id, pane, host }: Session) {
  const command = (!host && pane?.attach) || `agentboard session attach ${id}`;
  return copy(command, `\`${command}\``);
}
