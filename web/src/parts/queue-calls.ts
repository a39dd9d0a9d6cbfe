// What can be asked of the queue as a whole.

import { Pause, Play, RotateCcw } from "lucide-react";
import { create } from "zustand";
import { api, ok, warningsOf } from "@/api/client";
import { useActiveTasks, useLive } from "@/api/live";
import type { Schemas } from "@/api/types";
import { count } from "@/ui/format";
import { toast, toastError } from "@/ui/toast";
import { useScope } from "./scope";

type Settings = Partial<Omit<Schemas["QueueStatus"], "running" | "queued" | "reason" | "groups">>;

// They are kept apart from the pushed state, where the push of one change would take back the next.
const useGuesses = create<Settings[]>(() => []);
const pushMilliseconds = 2000;

/** The queue, with the changes that are on their way. */
export function useQueue(): Schemas["QueueStatus"] | undefined {
  const queue = useLive((state) => state.queue);
  const guesses = useGuesses();
  return queue && Object.assign({}, queue, ...guesses);
}

/** Shows at once, and is taken back if it is refused. Says whether it was taken. */
export async function changeQueue(guess: Settings): Promise<boolean> {
  useGuesses.setState((guesses) => [...guesses, guess], true);
  try {
    await ok(api.PATCH("/api/queue", { body: guess }));
    await pushed(guess);
    return true;
  } catch (error) {
    toastError(error);
    return false;
  } finally {
    useGuesses.setState((guesses) => guesses.filter((other) => other !== guess), true);
  }
}

/** It gives up after a moment, since a later change may have overtaken this one. */
function pushed(guess: Settings): Promise<void> {
  const keys = Object.keys(guess) as (keyof Settings)[];
  return new Promise((resolve) => {
    const timer = setTimeout(end, pushMilliseconds);
    const unsubscribe = useLive.subscribe(look);
    function end() {
      clearTimeout(timer);
      unsubscribe();
      resolve();
    }
    function look() {
      const { queue } = useLive.getState();
      // A limit of 0 comes back as none.
      if (keys.every((key) => (queue?.[key] ?? 0) === guess[key])) end();
    }
    look();
  });
}

/** Pause all, or Resume all. */
export function usePauseCommand() {
  const paused = !!useQueue()?.paused;
  return {
    title: paused ? "Resume all" : "Pause all",
    icon: paused ? Play : Pause,
    run: () => changeQueue({ paused: !paused }),
  };
}

/** For the open project, or for all. */
export function useRetryFailedCommand() {
  const project = useScope();
  const failed = useActiveTasks(
    (task) => task.run?.failed && task.actions.includes("retry") && (!project || task.project === project),
  ).length;
  return {
    title: "Retry failed",
    icon: RotateCcw,
    failed,
    run: () => retryFailed(project).catch(toastError),
  };
}

async function retryFailed(project: string | undefined) {
  const { data = [], response } = await api.POST("/api/queue/retry-failed", {
    params: { query: { project } },
  });
  const refusals = warningsOf(response);
  if (data.length > 0) toast(`Retrying ${count(data.length, "task")}.`);
  if (refusals) toastError(refusals);
  else if (data.length === 0) toast("No task has failed.");
}
