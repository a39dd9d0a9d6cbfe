import { diffLines, diffWordsWithSpace } from "diff";
import { memo } from "react";

// Long texts that share little would freeze the page, so the diff gets coarser instead.
const patience = { timeout: 150 };

export const TextDiff = memo(function TextDiff({ from, to }: { from: string; to: string }) {
  if (from === to) return <p className="muted">They read the same.</p>;
  const parts = diffWordsWithSpace(from, to, patience) ??
    diffLines(from, to, patience) ?? [
      { value: `${from}\n`, removed: true, added: false },
      { value: to, removed: false, added: true },
    ];
  return (
    <pre className="text-diff">
      {parts.map(({ value, added, removed }, index) =>
        added ? <ins key={index}>{value}</ins> : removed ? <del key={index}>{value}</del> : value,
      )}
    </pre>
  );
});
