// Closing cards and stickies. It can be undone, so it asks first only when that would not bring all back.

import { create } from "zustand";
import { taskKey } from "@/api/board-state";
import { useLive } from "@/api/live";
import type { Session } from "@/api/types";
import { restore, stopAndRemove, undoing } from "@/parts/put-away";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { count } from "@/ui/format";
import { readStored, writeStored } from "@/ui/stored";
import { toast, toastError } from "@/ui/toast";
import { removeSticky, writeSticky } from "./calls";
import { kindOf, nameOf } from "./things";

const useAsking = create<{ keys?: string[] }>(() => ({}));

function sessionsOf(keys: string[]): Session[] {
  const { sessions } = useLive.getState();
  return keys.flatMap((key) => (kindOf(key) === "card" && sessions.get(nameOf(key))) || []);
}

/** Whether it ended by itself or with its task, or else was stopped. Nothing while it runs. */
export function endingOf(key: string): "finished" | "stopped" | undefined {
  const [{ exit, returns, project, task } = {} as Partial<Session>] = sessionsOf([key]);
  if (!exit || returns) return undefined;
  const isDone = project && task && useLive.getState().tasks.get(taskKey({ project, id: task }))?.finished;
  return exit.how === "stopped" && !isDone ? "stopped" : "finished";
}

function costOf({ exit, atRest, pane, task, worktree }: Session): string | undefined {
  if (!exit && !pane && !atRest)
    return task ? `Its work on ${task} is stopped, and kept.` : "What it is doing is cut short.";
  if (worktree) return `Its worktree is saved and removed, not merged into ${worktree.target}.`;
}

export function close(keys: string[]) {
  if (sessionsOf(keys).some(costOf)) useAsking.setState({ keys });
  else void closeNow(keys);
}

/** Undo brings back what was on show. */
async function removeWithDraft(id: string) {
  const key = `draft:sticky:${id}`;
  const draft = readStored<{ text: string }>(key);
  writeStored(key, undefined);
  try {
    const removed = await removeSticky(id);
    return { ...removed, text: draft?.text ?? removed.text };
  } catch (error) {
    writeStored(key, draft);
    throw error;
  }
}

async function closeNow(keys: string[]) {
  const stickies = keys.filter((key) => kindOf(key) === "sticky").map(nameOf);
  const [cards, notes] = await Promise.all([
    Promise.allSettled(sessionsOf(keys).map(stopAndRemove)),
    Promise.allSettled(stickies.map(removeWithDraft)),
  ]);
  const done = <T,>(all: PromiseSettledResult<T>[]) =>
    all.flatMap((it) => (it.status === "fulfilled" ? [it.value] : []));
  const [sessions, removed] = [done(cards), done(notes)];
  const what = [
    sessions.length && count(sessions.length, "card"),
    removed.length && count(removed.length, "note"),
  ];
  const undo = () =>
    Promise.all([...sessions.map(({ id }) => restore(id)), ...removed.map((it) => writeSticky(it))]);
  // What there is to tell of one, such as where its worktree was saved.
  const remarks = new Set(sessions.map(({ reason }) => reason.replace(/^Removed\./, "")));
  if (what.some(Boolean))
    toast(`Closed ${what.filter(Boolean).join(" and ")}.${[...remarks].join("")}`, undoing(undo));
  const refusal = [...cards, ...notes].find((it) => it.status === "rejected");
  if (refusal) toastError(refusal.reason);
}

export function ConfirmClosing() {
  const { keys } = useAsking();
  if (!keys) return null;
  const sessions = sessionsOf(keys);
  const end = () => useAsking.setState({ keys: undefined });
  return (
    <Dialog title={`Close ${count(sessions.length, "card")}?`} onClose={end}>
      <ul className="rows plain-list">
        {sessions.filter(costOf).map((session) => (
          <li key={session.id}>
            <p className="truncate">{session.title}</p>
            <p className="small muted">{costOf(session)}</p>
          </li>
        ))}
      </ul>
      <DialogButtons>
        <Button autoFocus onPress={end}>
          Cancel
        </Button>
        <Button
          variant="danger"
          onPress={() => {
            end();
            void closeNow(keys);
          }}
        >
          Close {sessions.length === 1 ? "it" : "them"}
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
