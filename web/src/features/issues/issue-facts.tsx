import type { Issue } from "@/api/types";
import { count } from "@/ui/format";
import { Ago } from "@/ui/time";

export function IssueFacts({ issue }: { issue: Issue }) {
  const { number, created, author, outsider, comments, assignees, labels } = issue;
  return (
    <p className="issue-facts row wrap small muted">
      <span className="sentence">
        #{number} · <Ago at={created} /> by {author}
        {comments > 0 && ` · ${count(comments, "comment")}`}
        {assignees.length > 0 && ` · assigned to ${assignees.join(", ")}`}
      </span>
      {outsider && <span className="chip bad">outsider</span>}
      {labels.map((label) => (
        <span key={label} className="chip">
          {label}
        </span>
      ))}
    </p>
  );
}
