import type { KeyboardEvent } from "react";
import { taskKey } from "@/api/board-state";
import { drop } from "./drop";
import { aimAt, focusCard, letGo, useHand } from "./hand";
import type { Lane } from "./use-lanes";

const steps: Record<string, { across: number; down: number }> = {
  ArrowLeft: { across: -1, down: 0 },
  ArrowRight: { across: 1, down: 0 },
  ArrowUp: { across: 0, down: -1 },
  ArrowDown: { across: 0, down: 1 },
};

/**
 * Arrows go from card to card; Space picks one up, and then they aim it. This works on the lanes rather
 * than through dnd-kit's keyboard sensor, which can only reach cards that are rendered.
 */
export function onCardKey(event: KeyboardEvent, lanes: Lane[], isSorted: boolean, mayMove: boolean) {
  const { current, held, place } = useHand.getState();
  if (!(event.target as HTMLElement).matches(".card-link") || event.altKey || event.ctrlKey || event.metaKey)
    return;
  const lane = lanes.find(({ tasks }) => tasks.some((task) => taskKey(task) === current));
  if (!lane) return;
  const index = lane.tasks.findIndex((task) => taskKey(task) === current);
  const step = steps[event.key];

  if (held && place && step) {
    const aimed = lanes[lanes.findIndex(({ status }) => status === place.status) + step.across];
    if (aimed) {
      // The gaps above and below the held card are one and the same place.
      const skips = aimed === lane && place.index + Math.min(step.down, 0) === index;
      const wanted = place.index + step.down * (skips ? 2 : 1);
      aimAt({ status: aimed.status, index: Math.max(0, Math.min(wanted, aimed.tasks.length)) }, lanes);
    }
  } else if (held && (event.key === " " || event.key === "Enter")) {
    void drop(lanes, isSorted);
  } else if (held && event.key === "Escape") {
    letGo("Put back.");
  } else if (event.key === " " && mayMove) {
    useHand.setState({
      held: lane.tasks[index],
      byKeyboard: true,
      place: { status: lane.status, index },
      announcement: "Picked up. Arrows move it, Space drops it and Escape puts it back.",
    });
  } else if (step) {
    const filled = lanes.filter(({ tasks }) => tasks.length > 0);
    const tasks = filled[filled.indexOf(lane) + step.across]?.tasks ?? [];
    focusCard(tasks[Math.min(index + step.down, tasks.length - 1)]);
  } else {
    return;
  }
  event.preventDefault();
}
