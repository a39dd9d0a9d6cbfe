import { useLayoutEffect, useRef } from "react";

/** What a command printed. While the reader is at its end, it follows what is added. */
export function Output({
  label,
  text,
  from = "end",
}: {
  label: string;
  text: string;
  from?: "start" | "end";
}) {
  const box = useRef<HTMLElement>(null);
  const isAtEnd = useRef(from === "end");
  useLayoutEffect(() => {
    if (text && isAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  return (
    <section
      ref={box}
      className="output"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < 20;
      }}
    >
      <pre>{text}</pre>
    </section>
  );
}
