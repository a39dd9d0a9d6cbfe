import { useMay } from "@/api/may";
import { useHasFile } from "@/api/queries";
import type { Task } from "@/api/types";
import { Comment } from "./comment";
import { CommentBox } from "./comment-box";
import { Description } from "./description";
import { Details } from "./details";
import { wantsReply } from "./state";
import { Subtasks } from "./subtasks";

/** What is pushed shows at once; `detail` is fetched. */
export function Overview({ task, detail }: { task: Task; detail: Task | undefined }) {
  const may = useMay();
  const comments = detail?.comments ?? [];
  if (!useHasFile(task)) return <Details task={task} />;
  return (
    <div className="overview">
      <div className="overview-text">
        {detail && <Description task={task} text={detail.description ?? ""} />}
        {!task.race && <Subtasks task={task} />}
        <section className="task-section" aria-label="Comments">
          {(comments.length > 0 || (!wantsReply(task) && may("tasks:message"))) && <h2>Comments</h2>}
          {comments.map((comment) => (
            <Comment key={`${comment.timestamp} ${comment.author}`} {...comment} />
          ))}
          {!wantsReply(task) && <CommentBox task={task} />}
        </section>
      </div>
      <Details task={task} canChange={may("vault:write")} />
    </div>
  );
}
