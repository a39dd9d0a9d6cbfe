import { useEffect, useRef, useState } from "react";

/** Keeps the open tab of a scrolling strip in view, and says whether there are tabs out of it. */
export function useTabStrip() {
  const ref = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  useEffect(() => {
    const strip = ref.current;
    if (!strip) return;
    const fit = () => {
      setOverflows(strip.scrollWidth > strip.clientWidth);
      strip.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    };
    const resizes = new ResizeObserver(fit);
    resizes.observe(strip);
    // Tabs come, open, and grow with their activity.
    const changes = new MutationObserver(fit);
    changes.observe(strip, {
      subtree: true,
      childList: true,
      attributeFilter: ["aria-current"],
    });
    return () => {
      resizes.disconnect();
      changes.disconnect();
    };
  }, []);
  return { ref, overflows };
}
