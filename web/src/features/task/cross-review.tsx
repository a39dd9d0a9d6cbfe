import { Link } from "@tanstack/react-router";
import type { Schemas, Task } from "@/api/types";
import { Markdown } from "@/parts/markdown";
import { useScope } from "@/parts/scope";

/** The reviewer's words. They are open where the person has to weigh them. */
export function ReviewFindings({ task, review }: { task: Task; review: Schemas["CrossReview"] }) {
  const { verdict, findings, session } = review;
  const project = useScope();
  const link = session && (
    <Link className="link" to="/sessions/$id" params={{ id: session }} search={{ project }}>
      Open the reviewer's session
    </Link>
  );
  if (!findings) return link && <p className="review-findings">{link}</p>;
  return (
    <details className="review-findings fold" open={verdict !== "approved" && task.attention === "review"}>
      <summary className="muted">
        {verdict === "not_reviewed" ? "Why it was not reviewed" : "What the reviewer found"}
      </summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section aria-label="Findings" tabIndex={0}>
        <Markdown text={findings} />
      </section>
      {link && <p>{link}</p>}
    </details>
  );
}
