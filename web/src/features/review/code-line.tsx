import { type KeyboardEvent, useState } from "react";
import type { Schemas } from "@/api/types";
import { count } from "@/ui/format";
import { reveal } from "@/ui/reveal";
import type { Token } from "./highlight";
import type { Line } from "./patch";

interface Props {
  line: Line | undefined;
  tokens: Token[][] | undefined;
  /** In the split view, which half it is. */
  half?: Schemas["Side"];
  /** Tab stops once in each hunk, and the arrows go on from there. */
  isTabStop: boolean;
  /** Without it, there is no agent to read a comment. */
  onComment: ((side: Schemas["Side"], line: Line) => void) | undefined;
}

const signs = { added: "+", removed: "−", context: "" };

export function CodeLine({ line, tokens, half, isTabStop, onComment }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  if (!line) return <div className="code-line absent" />;
  const side = half ?? (line.new ? "new" : "old");
  const adjective = line.kind !== "context" ? `${line.kind} ` : side === "old" ? "old " : "";
  const parts: Token[] = tokens?.[line.index] ?? [{ text: line.text }];
  return (
    <div className={`code-line ${line.kind}`}>
      <button
        type="button"
        className="gutter"
        aria-label={`Comment on ${adjective}line ${line[side]}`}
        tabIndex={isTabStop ? 0 : -1}
        data-side={side}
        data-line={line[side]}
        disabled={!onComment}
        onClick={() => onComment?.(side, line)}
        onKeyDown={walk}
      >
        {half !== "new" && <span>{line.old}</span>}
        {half !== "old" && <span>{line.new}</span>}
      </button>
      <code data-sign={signs[line.kind]}>
        {parts.map(({ text, kind, isChanged }, at) => (
          <span key={at} className={kind} data-changed={isChanged || undefined}>
            {reveal(text)}
          </span>
        ))}
        {line.rest &&
          (showsAll ? (
            reveal(line.rest)
          ) : (
            <button type="button" className="line-note" onClick={() => setShowsAll(true)}>
              Show all: {count(line.rest.length, "more character")}
            </button>
          ))}
        {line.note && <span className="line-note">{line.note}</span>}
      </code>
    </div>
  );
}

/** The next line is always rendered, because focus scrolls this one into view. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const from = event.currentTarget;
  const gutters = (within: string) => [
    ...(from.closest(within)?.querySelectorAll<HTMLElement>(".gutter") ?? []),
  ];
  const step = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const isAcross = event.key === "ArrowLeft" || event.key === "ArrowRight";
  const isInPath = (gutter: HTMLElement) => {
    const row = gutter.closest(".diff-row");
    if (gutter === from || isAcross) return true;
    // Of a row's two halves, keep to the same side.
    const isAlone = row?.querySelectorAll(".gutter").length === 1;
    return isAlone || gutter.dataset.side === from.dataset.side;
  };
  const path = gutters(isAcross ? ".diff-row" : ".diff-files").filter(isInPath);
  path[path.indexOf(from) + step]?.focus();
}
