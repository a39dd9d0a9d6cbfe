import { type MouseEvent, useCallback, useRef, useState } from "react";

/** Keeps a box at its end as its one child grows, until the reader scrolls up. Give the box the ref. */
export function useFollowEnd() {
  const box = useRef<HTMLElement>(null);
  const follows = useRef(true);
  const [isAtEnd, setAtEnd] = useState(true);

  const ref = useCallback((element: HTMLElement | null) => {
    box.current = element;
    if (!element?.firstElementChild) return;
    let top = 0;
    const measure = () => {
      const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 20;
      // More may have come since our own scroll, so only moving up counts as leaving.
      if (isAtEnd) follows.current = true;
      else if (element.scrollTop < top) follows.current = false;
      top = element.scrollTop;
      setAtEnd(follows.current);
    };
    const resized = new ResizeObserver(() => {
      if (follows.current) element.scrollTop = element.scrollHeight;
      measure();
    });
    resized.observe(element);
    resized.observe(element.firstElementChild);
    element.addEventListener("scroll", measure);
    return () => {
      resized.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, []);

  return {
    ref,
    isAtEnd,
    toEnd: () => box.current?.scrollTo({ top: box.current.scrollHeight }),
    /** For clicks in the box: what the reader unfolds must not be scrolled away. */
    letGo({ target }: MouseEvent) {
      if (target instanceof Element && target.closest("summary, button")) follows.current = false;
    },
  };
}
