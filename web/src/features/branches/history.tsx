import { useMemo, useState } from "react";
import type { Schemas } from "@/api/types";
import { shortCommit } from "@/parts/task-state";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { useIsNarrow } from "@/ui/narrow";
import { Ago } from "@/ui/time";
import { CommitFiles } from "./commit-files";
import { layOut } from "./graph";
import { GraphCell, measure } from "./graph-cell";
import { useCommits } from "./queries";

interface Props {
  project: string;
  repository: Schemas["Branches"];
  /** The commit whose files are on show. */
  open: string | undefined;
  onOpen: (commit: string) => void;
}

const page = 200;
const mostCommits = 5000;
const mostNames = 2;

export function History({ project, repository: { base, branches }, open, onOpen }: Props) {
  const [limit, setLimit] = useState(page);
  const { data: commits, error, isPlaceholderData } = useCommits(project, limit);
  const baseTip = branches.find(({ name }) => name === base)?.commit.id;
  const rows = useMemo(() => layOut(commits ?? [], baseTip), [commits, baseTip]);
  const shape = measure(rows, useIsNarrow() ? 72 : 200);
  const tips = Map.groupBy(branches, ({ commit }) => commit.id);
  if (!commits) return <ErrorText error={error} />;

  return (
    <>
      <ol className="commits plain-list" aria-label="Commits">
        {commits.map((commit, index) => {
          const { id, subject, author, at } = commit;
          const names = tips.get(id)?.map(({ name }) => name) ?? [];
          const row = rows[index];
          return (
            <li key={id}>
              {row && <GraphCell row={row} {...shape} />}
              <div className="grow">
                <button
                  type="button"
                  className="commit row"
                  aria-expanded={id === open}
                  onClick={() => onOpen(id === open ? "" : id)}
                >
                  <span className="commit-subject truncate">{subject}</span>
                  {names.slice(0, mostNames).map((name) => (
                    <span key={name} className="chip mono" title={name}>
                      {name}
                    </span>
                  ))}
                  {names.length > mostNames && (
                    <span className="chip fixed" title={names.slice(mostNames).join("\n")}>
                      +{names.length - mostNames}
                    </span>
                  )}
                  <span className="commit-facts small muted wide-only">
                    {author} · <Ago at={at} /> · <span className="mono">{shortCommit(id)}</span>
                  </span>
                </button>
                {id === open && <CommitFiles project={project} commit={commit} />}
              </div>
            </li>
          );
        })}
      </ol>
      <ErrorText error={error} />
      {(isPlaceholderData || (commits.length === limit && limit < mostCommits)) && (
        <Button isPending={isPlaceholderData} onPress={() => setLimit(Math.min(2 * limit, mostCommits))}>
          Show older commits
        </Button>
      )}
    </>
  );
}
