// Standing in for the WebSocket, which iOS refuses under a certificate that was only accepted by hand.

import { type BoardState, taskKey } from "./board-state";
import { useCalls } from "./client";
import type { Live } from "./types";

const pollMilliseconds = 3000;

/** Waits a few seconds, or until one of the page's own calls is answered. A hidden page waits until it shows. */
export function nextPoll(): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, pollMilliseconds);
    const unsubscribe = useCalls.subscribe(wake);
    document.addEventListener("visibilitychange", wake);
    function wake() {
      if (document.hidden) return;
      clearTimeout(timer);
      unsubscribe();
      document.removeEventListener("visibilitychange", wake);
      resolve();
    }
  });
}

/** A whole state as the push that would have led to it, so that not everything is drawn and fetched anew. */
export function asChange(state: BoardState, live: Live): Live {
  const differs = (known: unknown, now: unknown) => JSON.stringify(known) !== JSON.stringify(now);
  const tasks = new Set(live.tasks.map(taskKey));
  const sessions = new Set(live.sessions.map(({ id }) => id));
  return {
    ...live,
    whole: false,
    // The diff and the timeline of what is at work grow without a sign here.
    tasks: live.tasks.filter(
      (it) => it.run?.phase === "working" || differs(state.tasks.get(taskKey(it)), it),
    ),
    sessions: live.sessions.filter((it) => it.state === "working" || differs(state.sessions.get(it.id), it)),
    goneTasks: [...state.tasks.values()].filter((it) => !tasks.has(taskKey(it))),
    goneSessions: [...state.sessions.keys()].filter((id) => !sessions.has(id)),
    // Nor is there one for these. Only what is on show is fetched.
    activity: true,
    canvas: true,
    templates: true,
    bin: true,
  };
}
