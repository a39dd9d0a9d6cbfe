import { hasKind } from "@/api/error";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { estimatedHeight, type Row, wantsPatch } from "./rows";

interface Props {
  row: Row;
  error: Error | null;
  onAskFor: () => void;
  onRetry: () => void;
}

/** Stands in for a file's lines, and says why. */
export function FileNotice({ row, error, onAskFor, onRetry }: Props) {
  const { file } = row;
  const { binary, added, removed, status } = file.change;
  if (error) {
    return (
      <div className="file-notice row wrap">
        <ErrorText error={error} />
        {!hasKind(error, "refused") && <Button onPress={onRetry}>Try again</Button>}
      </div>
    );
  }
  if (wantsPatch(file) && !file.hunks) return <div style={{ height: estimatedHeight(row) }} aria-busy />;
  if (file.isHeldBack) {
    return (
      <div className="file-notice row wrap">
        <span className="muted">A large change: {count(added + removed, "line")}.</span>
        <Button onPress={onAskFor}>Show it</Button>
      </div>
    );
  }
  const withoutLines = {
    added: "An empty file was added.",
    deleted: "An empty file was deleted.",
    renamed: "Renamed, with the same content.",
    modified: "Only its mode changed.",
  };
  return (
    <p className="file-notice row muted">
      {binary ? `A binary file was ${status}. It has no lines to show.` : withoutLines[status]}
    </p>
  );
}
