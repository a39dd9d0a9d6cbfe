import { type ReactNode, useEffect } from "react";
import type { Schemas } from "@/api/types";
import { CodeLine } from "./code-line";
import { Comment } from "./comment";
import { FileNotice } from "./file-notice";
import type { Line } from "./patch";
import { type Comparison, patchKey, usePatch, useTokens } from "./queries";
import { type FileView, type Row, wantsPatch } from "./rows";
import type { Comments } from "./use-comments";
import type { Files } from "./use-files";

export interface PlacedRow {
  row: Row;
  index: number;
  /** From the top of its file. */
  top: number;
}

interface Props {
  file: FileView;
  /** Those of its rows that are near the window. */
  rows: PlacedRow[];
  header: ReactNode;
  box: { top: number; height: number };
  measure: (row: Element | null) => void;
  comparison: Comparison;
  files: Files;
  comments: Comments;
}

/** A file near the window. Being rendered is what loads its patch. */
export function FileSection({ file, rows, header, box, measure, comparison, files, comments }: Props) {
  const { change, hunks } = file;
  const patch = usePatch(comparison, change, wantsPatch(file) && !hunks);
  const tokens = useTokens(change, hunks);
  const { putPatch } = files;
  useEffect(() => {
    if (patch.data) putPatch(patchKey(change), patch.data);
  }, [change, patch.data, putPatch]);

  const onComment = comments.canAdd
    ? (side: Schemas["Side"], line: Line) =>
        comments.open(change.path, side, line, side === "old" ? comparison.from : comparison.to)
    : undefined;

  function content(row: Row) {
    switch (row.type) {
      case "notice":
        return (
          <FileNotice
            row={row}
            error={patch.error}
            onAskFor={() => files.askFor(change)}
            onRetry={patch.refetch}
          />
        );
      case "hunk":
        return <code className="hunk-header truncate">{row.header}</code>;
      case "line":
        return <CodeLine line={row.line} isTabStop={row.startsHunk} {...{ tokens, onComment }} />;
      case "pair": {
        const [old, current] = row.pair;
        return (
          <>
            <CodeLine
              half="old"
              line={old}
              isTabStop={row.startsHunk && !current}
              {...{ tokens, onComment }}
            />
            <CodeLine half="new" line={current} isTabStop={row.startsHunk} {...{ tokens, onComment }} />
          </>
        );
      }
      case "comment": {
        const apart = hunks && "That line has changed, or is not in this view.";
        const draft = comments.all.find(({ id }) => id === row.id);
        return (
          draft && <Comment draft={draft} line={row.line} half={row.half} apart={apart} comments={comments} />
        );
      }
    }
  }

  const digits = String(lastNumber(file)).length;
  return (
    <section className="diff-file" aria-label={change.path} data-digits={digits} style={box}>
      {header}
      {rows.map(({ row, index, top }) => (
        <div
          key={row.key}
          ref={measure}
          className={`diff-row diff-${row.type}`}
          data-index={index}
          style={{ top }}
        >
          {content(row)}
        </div>
      ))}
    </section>
  );
}

function lastNumber({ hunks }: FileView): number {
  const last = hunks?.at(-1)?.lines.at(-1);
  return Math.max(last?.old ?? 0, last?.new ?? 0);
}
