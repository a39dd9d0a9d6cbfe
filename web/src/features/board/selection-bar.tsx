import { GitMerge, ListChecks, X } from "lucide-react";
import { useEffect } from "react";
import { taskKey } from "@/api/board-state";
import { mergeAll } from "@/parts/merging";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import { isSelectable, select, useSelection } from "./selection";
import type { Lane } from "./use-lanes";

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
  const hasMore = ready.size > chosen.length;
  const clearKeys = shortcuts.Anywhere.close.keys;
  useCommands([
    hasMore && { ...selectAll, icon: ListChecks, run: all },
    chosen.length > 0 && { ...mergeSelected, icon: GitMerge, run: merge },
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
      <Button variant="primary" icon={GitMerge} keys={mergeSelected.keys} onPress={merge}>
        Merge {chosen.length}
      </Button>
      <Button variant="quiet" icon={X} tip="Clear the selection" keys={clearKeys} onPress={clear} />
    </section>
  );
}
