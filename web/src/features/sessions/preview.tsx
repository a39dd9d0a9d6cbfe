import { usePreview } from "@/api/live";
import { spanStyle } from "./span-style";

/** The last lines of a terminal, in its colours. */
export function Preview({ session, lines, held }: { session: string; lines: number; held?: boolean }) {
  const shown = usePreview(session, held)?.slice(-lines) ?? [];
  if (shown.length === 0) return null;
  return (
    <pre className="session-preview" role="log" aria-label="Last lines" aria-live="off">
      {shown.map((spans, row) => (
        <div key={row}>
          {spans.map((span, column) => (
            <span key={column} style={spanStyle(span)}>
              {span.text}
            </span>
          ))}
        </div>
      ))}
    </pre>
  );
}
