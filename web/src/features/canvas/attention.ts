// Where the person is on the canvas, for what is outside it too.

import { create } from "zustand";

interface Attention {
  /** The key of the card or the sticky that is being typed in. */
  typing?: string;
  /** The key of the one thing that is selected. */
  current?: string;
  /** That thing's group, which new cards join. */
  group?: string;
  /** The agent list is to take the focus. */
  wantsAgentList?: boolean;
}

export const useAttention = create<Attention>(() => ({}));

export function stopTyping(key: string) {
  useAttention.setState((now) => (now.typing === key ? { typing: undefined } : now));
}

export function focusThing(key: string) {
  document
    .querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(key)}"]`)
    ?.focus({ preventScroll: true });
}
