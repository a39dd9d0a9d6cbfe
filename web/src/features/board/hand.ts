// Which card the keyboard is on, and where a card that has been picked up would land.

import { create } from "zustand";
import { taskKey } from "@/api/board-state";
import type { Task } from "@/api/types";
import type { Lane } from "./use-lanes";

/** A gap in a lane: above the card at `index`, or after the last. */
export interface Place {
  status: string;
  index: number;
}

interface Hand {
  /** The key of the card that was last focused. It stays rendered, and keeps the focus when it moves. */
  current?: string;
  /** The current card should take the focus once it is rendered. */
  wantsFocus?: boolean;
  held?: Task;
  byKeyboard?: boolean;
  place?: Place;
  announcement?: string;
}

export const useHand = create<Hand>(() => ({}));

export function focusCard(task: Task | undefined) {
  if (task) useHand.setState({ current: taskKey(task), wantsFocus: true });
}

export function letGo(announcement?: string) {
  useHand.setState({ held: undefined, place: undefined, byKeyboard: false, announcement });
}

export function aimAt(place: Place | undefined, lanes: Lane[]) {
  const { held, place: last } = useHand.getState();
  if (!held || (last?.status === place?.status && last?.index === place?.index)) return;
  const lane = lanes.find(({ status }) => status === place?.status);
  const below = place && lane?.tasks.slice(place.index).find((task) => taskKey(task) !== taskKey(held));
  const announcement = lane && `${lane.name}, ${below ? `above ${below.title}` : "at the end"}.`;
  useHand.setState({ place, announcement });
}

/** The gap under a pointer. Only rendered cards can be under one, so the DOM has all that it takes. */
export function placeAt({ x, y }: { x: number; y: number }, lanes: Lane[]): Place | undefined {
  const zone = document
    .elementsFromPoint(x, y)
    .map((element) => element.closest<HTMLElement>("[data-status]"))
    .find(Boolean);
  const lane = lanes.find(({ status }) => status === zone?.dataset.status);
  if (!zone || !lane) return undefined;
  const below = [...zone.querySelectorAll<HTMLElement>("[data-index]")].find((row) => {
    const { top, height } = row.getBoundingClientRect();
    return y < top + height / 2;
  });
  return { status: lane.status, index: below ? Number(below.dataset.index) : lane.tasks.length };
}
