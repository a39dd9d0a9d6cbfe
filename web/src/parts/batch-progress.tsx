import "./batch-progress.css";
import type { Schemas } from "@/api/types";

const parts = [
  { key: "done", words: "done", tone: "good" },
  { key: "ready", words: "ready", tone: "good" },
  { key: "working", words: "working", tone: "working" },
  { key: "needsYou", words: "waiting for you", tone: "needs-you" },
  { key: "failed", words: "failed", tone: "bad" },
  { key: "queued", words: "queued", tone: "muted" },
  { key: "notQueued", words: "not queued", tone: "muted" },
] as const;

/** Where a batch's tasks stand: a segment for each, and the same in words. */
export function BatchProgress({ batch }: { batch: Schemas["BatchProgress"] }) {
  const present = parts.filter(({ key }) => batch[key] > 0);
  return (
    <div className="batch-progress small">
      <div className="batch-segments">
        {present.flatMap(({ key, tone }) =>
          Array.from({ length: batch[key] }, (_, index) => <span key={`${key} ${index}`} className={tone} />),
        )}
      </div>
      <p className="muted">
        {batch.race ? "Race" : "Batch"} of {batch.total + (batch.race ? batch.discarded : 0)}
        {present.map(({ key, words, tone }) => (
          <span key={key}>
            {" · "}
            <span className={`batch-count ${tone}`}>
              {batch[key]} {words}
            </span>
          </span>
        ))}
        {batch.race && batch.discarded > 0 && ` · ${batch.discarded} discarded`}
      </p>
    </div>
  );
}
