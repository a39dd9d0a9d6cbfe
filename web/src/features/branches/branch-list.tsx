import { Search } from "lucide-react";
import { useRef, useState } from "react";
import type { Schemas } from "@/api/types";
import { useCommands } from "@/ui/commands";
import { Sentence } from "@/ui/error-text";
import { Input } from "@/ui/field";
import { shortcuts } from "@/ui/shortcuts";
import { BranchRow } from "./branch-row";
import { useDiskUse, useForgeBranches } from "./queries";

interface Props {
  project: string;
  repository: Schemas["Branches"];
  onBranchFrom: (branch: string) => void;
}

const { search } = shortcuts.Branches;

export function BranchList({ project, repository: { base, branches }, onBranchFrom }: Props) {
  const [text, setText] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useCommands([{ ...search, icon: Search, run: () => field.current?.focus() }]);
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
      <Input
        ref={field}
        type="search"
        aria-label={search.title}
        placeholder={search.title}
        title={`${search.title} (${search.keys})`}
        value={text}
        onChange={setText}
      />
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
