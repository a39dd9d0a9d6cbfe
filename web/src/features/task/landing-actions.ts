import { useQuery } from "@tanstack/react-query";
import { GitCompareArrows, GitMerge, History, Trophy } from "lucide-react";
import { useCarriers } from "@/api/live";
import { changesQuery } from "@/api/queries";
import type { Action, Task } from "@/api/types";
import { merge, mergeAll } from "@/parts/merging";
import { pick, update } from "@/parts/task-calls";
import { shortcuts } from "@/ui/shortcuts";
import type { Offer, Ways } from "./action";
import { useTargetConflicts } from "./conflicts";
import { MergeDialog, RevertDialog } from "./landing-dialogs";

/** The actions that take work to its target, or back. The `likely` ones lead all of a task's actions. */
export function useLandingActions(task: Task, { calling, approving, opening }: Ways) {
  const { run, batch } = task;
  const can = (action: Action) => task.actions.includes(action);
  const merges = can("merge") && (!!run?.changedFiles || !can("accept"));
  const changes = useQuery({ ...changesQuery(task, run?.id), enabled: merges && !batch });
  const version = (merges && changes.data?.to) || undefined;
  const conflicts = !!useTargetConflicts(task)?.length;
  // What it is built on lands first, unless that is on its way already.
  const before = useCarriers(task).filter(({ run }) => run?.phase !== "landing");
  const mergesChain = before.length > 0 && before.every(({ actions }) => actions.includes("merge"));
  const isPlain = before.length === 0;

  const updating = can("update") && {
    ...calling("Update from base", () => update(task)),
    icon: GitCompareArrows,
  };
  const merging = { isVerdict: true, icon: GitMerge, isProminent: !(conflicts && updating) };
  const likely: Offer[] = [
    conflicts && updating && { ...updating, isVerdict: true, isProminent: true, isCalm: !merges },
    merges &&
      mergesChain && {
        ...approving(`Merge with ${before.map(({ id }) => id).join(", ")}`, () =>
          mergeAll([...before, task]),
        ),
        ...merging,
      },
    merges &&
      isPlain && {
        ...(batch
          ? calling(batch.race ? "Merge" : `Merge ${batch.ready} ready`, () => mergeAll([task]))
          : approving("Merge", () => merge(task, { to: version }))),
        ...merging,
        keys: shortcuts.Task.merge.keys,
      },
  ];
  const others: Offer[] = [
    merges &&
      isPlain &&
      !batch && { ...opening("Merge with a message…", MergeDialog), isVerdict: true, icon: GitMerge },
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
