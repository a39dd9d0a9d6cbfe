import type { Issue } from "@/api/types";

export interface Filter {
  q?: string;
  label?: string;
  author?: string;
  assignee?: string;
}

/** No login has a space. */
export const unassigned = "no one";

export function assigneesOf({ assignees }: Issue): string[] {
  return assignees.length > 0 ? assignees : [unassigned];
}

export function matching(issues: Issue[], { q = "", label, author, assignee }: Filter): Issue[] {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = ({ number, title, body }: Issue) => {
    const text = `#${number} ${title} ${body}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return issues.filter(
    (issue) =>
      (!label || issue.labels.includes(label)) &&
      (!author || issue.author === author) &&
      (!assignee || assigneesOf(issue).includes(assignee)) &&
      (words.length === 0 || hasWords(issue)),
  );
}
