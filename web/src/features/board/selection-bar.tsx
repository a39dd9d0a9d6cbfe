import { GitMerge, GitPullRequestCreate, ListChecks, X } from "lucide-react";
import { useEffect, useState } from "react";
import { taskKey } from "@/api/board-state";
import { useProjects } from "@/api/live";
import type { Task } from "@/api/types";
import { landsByPull, openPull, useForge } from "@/parts/forge";
import { mergeAll } from "@/parts/merging";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { count } from "@/ui/format";
import { onDemand } from "@/ui/on-demand";
import { shortcuts } from "@/ui/shortcuts";
import { isSelectable, select, useSelection } from "./selection";
import type { Lane } from "./use-lanes";

const PullDialog = onDemand(() => import("@/parts/pull-dialog"));

const { selectAll, mergeSelected } = shortcuts.Board;

export function SelectionBar({ lanes }: { lanes: Lane[] }) {
  const keys = useSelection();
  const ready = new Map(
    lanes.flatMap(({ tasks }) => tasks.filter(isSelectable)).map((task) => [taskKey(task), task]),
  );
  const chosen = keys.flatMap((key) => ready.get(key) ?? []);
  // A card that has gone back to its agent, or out of sight, must not return ticked.
  useEffect(() => {
    if (chosen.length < keys.length) select(chosen.map(taskKey));
  });
  useEffect(() => () => select([]), []);

  const clear = () => select([]);
  const all = () => select([...new Set([...keys, ...ready.keys()])]);
  function merge() {
    clear();
    void mergeAll(chosen);
  }
  const projects = useProjects();
  const pulls = chosen.filter((task) =>
    landsByPull(
      task,
      projects.find(({ slug }) => slug === task.project),
    ),
  ).length;
  const merges = chosen.length - pulls;
  const title =
    pulls === 0
      ? `Merge ${merges}`
      : `${merges > 0 ? `Merge ${merges}, open` : "Open"} ${count(pulls, "pull request")}`;
  const icon = merges > 0 ? GitMerge : GitPullRequestCreate;
  const only = chosen.length === 1 ? chosen[0] : undefined;
  const hasMore = ready.size > chosen.length;
  const clearKeys = shortcuts.Anywhere.close.keys;
  useCommands([
    hasMore && { ...selectAll, icon: ListChecks, run: all },
    chosen.length > 0 && {
      ...mergeSelected,
      title: pulls > 0 ? title : mergeSelected.title,
      icon,
      run: merge,
    },
    chosen.length > 0 && { title: "Clear the selection", keys: clearKeys, icon: X, run: clear },
  ]);

  if (chosen.length === 0) return null;
  return (
    <section className="selection-bar row" aria-label="Selection">
      <p className="grow truncate" role="status">
        <span className="muted wide-only">To land, in this order: </span>
        {chosen.map(({ id }) => id).join(", ")}
      </p>
      {hasMore && (
        <Button variant="quiet" tip={selectAll.title} keys={selectAll.keys} onPress={all}>
          Select all {ready.size}
        </Button>
      )}
      {only && <Propose task={only} />}
      <Button variant="primary" icon={icon} keys={mergeSelected.keys} onPress={merge}>
        {title}
      </Button>
      <Button variant="quiet" icon={X} tip="Clear the selection" keys={clearKeys} onPress={clear} />
    </section>
  );
}

/** A title and a body are written for one task at a time. */
function Propose({ task }: { task: Task }) {
  const [isOpen, setOpen] = useState(false);
  if (!useForge(task.project).data || !task.run?.branch || openPull(task.run)) return null;
  return (
    <>
      <Button className="wide-only" onPress={() => setOpen(true)}>
        Pull request…
      </Button>
      {isOpen && <PullDialog task={task} onClose={() => setOpen(false)} />}
    </>
  );
}
