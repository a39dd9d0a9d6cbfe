// A card is made anew when it changes lanes. That must not interrupt whoever is writing in it.

import { useEffect, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import type { Lane } from "@/parts/session-lanes";

/** A card with a half-written reply or an open menu, or whose keys are being pressed, stays in its lane until it is left. */
export const useHeldCard = create<{ id?: string; lane?: Lane }>(() => ({}));

let lostFocus: string | undefined;

/** Returns the ref for the card's reply box. */
export function useUndisturbedReply(id: string, lane: Lane, isWriting: boolean) {
  const box = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    if (!isWriting) return;
    useHeldCard.setState({ id, lane });
    return () => useHeldCard.setState({ id: undefined });
  }, [id, lane, isWriting]);

  useLayoutEffect(() => {
    const element = box.current;
    if (lostFocus === id) element?.focus();
    return () => {
      if (element !== document.activeElement) return;
      lostFocus = id;
      // Only a card that is made in this same render takes it back.
      queueMicrotask(() => {
        lostFocus = undefined;
      });
    };
  }, [id]);

  return box;
}
