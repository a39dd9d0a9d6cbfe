import { changesQuery, queryClient } from "@/api/queries";
import type { Schemas, Task } from "@/api/types";
import type { Draft } from "@/parts/review-drafts";
import { patchQuery } from "./queries";
import { findLine } from "./rows";

/** Comments as the agent reads them: new lines count in the work as it is now, and old ones in its base. */
export async function renumbered(task: Task, drafts: Draft[]): Promise<Schemas["LineComment"][]> {
  const { from, to, files } = await queryClient.fetchQuery(changesQuery(task, task.run?.id));

  async function renumber(draft: Draft) {
    const { id: _, version, ...comment } = draft;
    if (version === (draft.side === "old" ? from : to)) return comment;
    const file = files.find(({ path }) => path === draft.path);
    // A patch that is too large to load must not hold the review back.
    const hunks =
      file && (await queryClient.fetchQuery(patchQuery({ task, from, to }, file)).catch(() => []));
    const line = findLine(draft, hunks?.flatMap((hunk) => hunk.lines) ?? [])?.[draft.side];
    if (line) return { ...comment, line };
    return {
      ...comment,
      text: `${comment.text.trim()}\n(The line number is from an earlier version of your work.)`,
    };
  }

  return Promise.all(drafts.map(renumber));
}
