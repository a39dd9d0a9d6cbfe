import { useCallback, useState } from "react";

/** Whether a box that may scroll has shown its end. Give it the ref. */
export function useSeenToEnd() {
  const [isSeen, setSeen] = useState(false);
  const ref = useCallback((box: HTMLElement | null) => {
    if (!box) return;
    const isAtEnd = () => box.scrollHeight - box.scrollTop - box.clientHeight < 4;
    const onScroll = () => isAtEnd() && setSeen(true);
    setSeen(isAtEnd());
    const resized = new ResizeObserver(onScroll);
    resized.observe(box);
    box.addEventListener("scroll", onScroll);
    return () => {
      resized.disconnect();
      box.removeEventListener("scroll", onScroll);
    };
  }, []);
  return [isSeen, ref] as const;
}
