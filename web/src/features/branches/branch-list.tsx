import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Sentence } from "@/ui/error-text";
import { SearchField } from "@/ui/search-field";
import { shortcuts } from "@/ui/shortcuts";
import { BranchRow } from "./branch-row";
import { useDiskUse, useForgeBranches } from "./queries";

interface Props {
  project: string;
  repository: Schemas["Branches"];
  onBranchFrom: (branch: string) => void;
}

export function BranchList({ project, repository: { base, branches }, onBranchFrom }: Props) {
  const [text, setText] = useState("");
  const sizes = useDiskUse(
    project,
    branches.flatMap(({ worktree }) => worktree ?? []),
  ).data;
  const hosted = useForgeBranches(project);
  const pulls = new Map(hosted.data?.branches.map(({ name, pullRequest }) => [name, pullRequest]));
  const trouble = hosted.data?.trouble ?? hosted.error?.message;
  const wanted = text.trim().toLowerCase();
  const found = branches.filter(({ name, tasks, commit }) =>
    [name, ...tasks, commit.subject].join(" ").toLowerCase().includes(wanted),
  );
  const groups = Map.groupBy(found, ({ isActive }) => (isActive ? "Active" : "Others"));

  return (
    <>
      <SearchField shortcut={shortcuts.Branches.search} value={text} onChange={setText} />
      {trouble && (
        <p className="muted" role="status">
          <Sentence text={`Only tasks' pull requests are shown. ${trouble}`} />
        </p>
      )}
      {found.length === 0 && <p className="muted">No branch matches.</p>}
      {[...groups].map(([title, group]) => (
        <section key={title} className="branch-group">
          <h2>
            {title} <span className="muted">{group.length}</span>
          </h2>
          <ul className="rows plain-list" aria-label={title}>
            {group.map((branch) => (
              <BranchRow
                key={`${branch.isRemote} ${branch.name}`}
                {...{ project, base, branch, onBranchFrom }}
                pull={branch.pullRequest ?? pulls.get(branch.name)}
                bytes={sizes?.find(({ worktree }) => worktree === branch.worktree)?.bytes}
              />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
