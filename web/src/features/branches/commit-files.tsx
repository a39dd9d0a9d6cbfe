import type { Schemas } from "@/api/types";
import { shortCommit } from "@/parts/task-state";
import { ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { reveal } from "@/ui/reveal";
import { Ago } from "@/ui/time";
import { useFilesOf } from "./queries";

const mostFiles = 300;

export function CommitFiles({ project, commit }: { project: string; commit: Schemas["Commit"] }) {
  const { id, subject, author, at, parents } = commit;
  const { data: files, error } = useFilesOf(project, id);
  return (
    <section className="commit-files small" aria-label={`Files of ${shortCommit(id)}`}>
      <p className="sentence narrow-only">{subject}</p>
      <p className="muted sentence">
        <span className="narrow-only">
          {author} · <Ago at={at} /> · <span className="mono">{shortCommit(id)}</span> ·{" "}
        </span>
        {files ? count(files.length, "file") : !error && "Reading its files…"}
        {files && parents.length > 1 && ", against its first parent"}
      </p>
      <ErrorText error={error} />
      <ul className="plain-list">
        {files?.slice(0, mostFiles).map(({ path, oldPath, status, binary, added, removed }) => (
          <li key={path} className="row">
            <span className="grow mono sentence">{reveal(oldPath ? `${oldPath} → ${path}` : path)}</span>
            {status !== "modified" && <span className="muted">{status}</span>}
            {binary ? (
              <span className="muted">binary</span>
            ) : (
              <span>
                <span className="good">+{added}</span> <span className="bad">−{removed}</span>
              </span>
            )}
          </li>
        ))}
      </ul>
      {files && files.length > mostFiles && <p className="muted">And {files.length - mostFiles} more.</p>}
    </section>
  );
}
