import { ChevronDown, ChevronRight, MessageSquare } from "lucide-react";
import { count } from "@/ui/format";
import { mostHighlighted } from "./queries";
import type { FileView } from "./rows";

interface Props {
  file: FileView;
  conflicts: boolean;
  onOpen: (isOpen: boolean) => void;
  onViewed: (isViewed: boolean) => void;
}

export function FileHeader({ file, conflicts, onOpen, onViewed }: Props) {
  const { path, oldPath, status, added, removed, binary, generated } = file.change;
  const comments = file.places.length;
  const name = oldPath ? `${oldPath} → ${path}` : path;
  const isPlain = file.hunks && added + removed > mostHighlighted;
  return (
    <div className="file-header row">
      <button
        type="button"
        className="file-name row grow"
        title={name}
        aria-expanded={file.isOpen}
        onClick={() => onOpen(!file.isOpen)}
      >
        {file.isOpen ? <ChevronDown /> : <ChevronRight />}
        <span className="mono truncate">
          <bdi dir="ltr">{name}</bdi>
        </span>
      </button>
      {conflicts && <span className="chip bad">conflict</span>}
      {generated && <span className="chip">generated</span>}
      {isPlain && <span className="chip wide-only">too long to highlight</span>}
      {status !== "modified" && <span className="chip wide-only">{status}</span>}
      {comments > 0 && (
        <span className="file-comments row small muted" role="img" aria-label={count(comments, "comment")}>
          <MessageSquare />
          {comments}
        </span>
      )}
      {!binary && <Counts added={added} removed={removed} />}
      <label className="checkbox row small muted">
        <input type="checkbox" checked={file.isViewed} onChange={(event) => onViewed(event.target.checked)} />
        Viewed
      </label>
    </div>
  );
}

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="diff-counts small">
      <span className="good">+{added.toLocaleString("en")}</span>{" "}
      <span className="bad">−{removed.toLocaleString("en")}</span>
    </span>
  );
}
