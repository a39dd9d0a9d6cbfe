import { useQuery } from "@tanstack/react-query";
import { GitCompareArrows, GitMerge, GitPullRequestCreate, History, Trophy, Upload } from "lucide-react";
import { useCarriers, useProject } from "@/api/live";
import { changesQuery } from "@/api/queries";
import type { Action, Task } from "@/api/types";
import { isPushed, landsByPull, openPull, useForge } from "@/parts/forge";
import { merge, mergeAll, pushToPull } from "@/parts/merging";
import PullDialog from "@/parts/pull-dialog";
import { pick, update } from "@/parts/task-calls";
import { count } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import type { Offer, Ways } from "./action";
import { useTargetConflicts } from "./conflicts";
import { MergeDialog, RevertDialog, TaskRaceDialog } from "./landing-dialogs";

/** The actions that take work to its target, or back. The `likely` ones lead all of a task's actions. */
export function useLandingActions(task: Task, { calling, approving, opening }: Ways) {
  const { run, batch } = task;
  const can = (action: Action) => task.actions.includes(action);
  const merges = can("merge") && (!!run?.changedFiles || !can("accept"));
  const changes = useQuery({ ...changesQuery(task, run?.id), enabled: merges && !batch });
  const version = (merges && changes.data?.to) || undefined;
  const conflicts = !!useTargetConflicts(task)?.length;
  const byPull = landsByPull(task, useProject(task.project));
  const isHosted = !!useForge(task.project).data;
  // What it is built on lands first, unless that is on its way already. A pull request only waits for that one's.
  const carriers = useCarriers(task).filter(({ run }) => run?.phase !== "landing");
  const unpushed = carriers.filter((carrier) => !isPushed(carrier));
  const before = byPull ? unpushed : carriers;
  const proposing = { ...opening("Pull request…", PullDialog), icon: GitPullRequestCreate };

  function landing() {
    const icon = byPull ? GitPullRequestCreate : GitMerge;
    const { keys } = shortcuts.Task.merge;
    const pull = openPull(run);
    if (before.length > 0) {
      const title = `${byPull ? "Open pull requests" : "Merge"} with ${before.map(({ id }) => id).join(", ")}`;
      const areReady = before.every(({ actions }) => actions.includes("merge"));
      return areReady && { ...approving(title, () => mergeAll([...before, task])), icon };
    }
    if (batch) {
      const title = byPull
        ? `Open ${count(batch.ready, "pull request")}`
        : batch.race
          ? "Merge"
          : `Merge ${batch.ready} ready`;
      return { ...calling(title, () => mergeAll([task])), icon, keys };
    }
    if (pull)
      return {
        ...approving(`Push to #${pull.number}`, () => pushToPull(task, { to: version })),
        icon: Upload,
        keys,
      };
    return byPull
      ? { ...proposing, keys }
      : { ...approving("Merge", () => merge(task, { to: version })), icon, keys };
  }

  const updating = can("update") && {
    ...calling("Update from base", () => update(task)),
    icon: GitCompareArrows,
  };
  const main = merges && landing();
  const hasChoice = merges && !byPull && !batch;
  const verdict = { isVerdict: true, isProminent: !(conflicts && updating) };
  const likely: Offer[] = [
    conflicts && updating && { ...updating, isVerdict: true, isProminent: true, isCalm: !merges },
    main && { ...main, ...verdict },
    hasChoice && isHosted && !run?.inCheckout && unpushed.length === 0 && { ...proposing, ...verdict },
  ];
  const others: Offer[] = [
    hasChoice &&
      before.length === 0 && {
        ...opening("Merge with a message…", MergeDialog),
        isVerdict: true,
        icon: GitMerge,
      },
    can("race") && { ...opening("Race agents…", TaskRaceDialog), icon: Trophy },
    can("pick") && {
      ...calling("Pick, and discard the others", () => pick(task)),
      isVerdict: true,
      icon: Trophy,
    },
    !conflicts && updating,
    can("revert") && { ...opening("Revert…", RevertDialog), icon: History },
  ];
  return { likely, others, merges, version, isLoaded: !(merges && changes.isFetching) };
}
