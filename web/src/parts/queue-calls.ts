// What can be asked of the queue as a whole.

import { Pause, Play, RotateCcw } from "lucide-react";
import { api, ok, warningsOf } from "@/api/client";
import { useActiveTasks, useLive } from "@/api/live";
import type { Schemas } from "@/api/types";
import { count } from "@/ui/format";
import { toast, toastError } from "@/ui/toast";
import { useScope } from "./scope";

type Settings = Partial<Omit<Schemas["QueueStatus"], "running" | "queued" | "reason">>;

/** Shows at once, and is taken back if it is refused. Says whether it was taken. */
export async function changeQueue(change: Settings): Promise<boolean> {
  const before = useLive.getState().queue;
  // The daemon tidies a group's name, so groups wait for its push.
  const guess = before && { ...before, ...change, groups: before.groups };
  useLive.setState({ queue: guess });
  try {
    await ok(api.PATCH("/api/queue", { body: change }));
    return true;
  } catch (error) {
    if (useLive.getState().queue === guess) useLive.setState({ queue: before });
    toastError(error);
    return false;
  }
}

/** Pause all, or Resume all. */
export function usePauseCommand() {
  const paused = useLive((state) => !!state.queue?.paused);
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
