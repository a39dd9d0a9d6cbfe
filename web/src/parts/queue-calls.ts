// What can be asked of the queue as a whole.

import { Pause, Play, RotateCcw } from "lucide-react";
import { create } from "zustand";
import { api, ok, warningsOf } from "@/api/client";
import { caughtUp } from "@/api/connection";
import { useActiveTasks, useLive } from "@/api/live";
import type { Schemas } from "@/api/types";
import { count } from "@/ui/format";
import { toast, toastError } from "@/ui/toast";
import { useScope } from "./scope";

type Settings = Partial<Omit<Schemas["QueueStatus"], "running" | "queued" | "reason" | "groups">>;

// They are kept apart from the pushed state, where the push of one change would take back the next.
const useGuesses = create<Settings[]>(() => []);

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
    await caughtUp();
    return true;
  } catch (error) {
    toastError(error);
    return false;
  } finally {
    useGuesses.setState((guesses) => guesses.filter((other) => other !== guess), true);
  }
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
