import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { BookOpen, Plus, SearchX } from "lucide-react";
import { api, ok } from "@/api/client";
import { useProject, useProjects } from "@/api/live";
import { useMay } from "@/api/may";
import { notesQuery, useNotes } from "@/api/queries";
import { notePage, useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { ErrorText, Sentence } from "@/ui/error-text";
import { SearchField } from "@/ui/search-field";
import { shortcuts } from "@/ui/shortcuts";
import { Ago } from "@/ui/time";
import { NewNote } from "./new-note";

const keys = shortcuts.Memory;

export default function Memory() {
  const { project, q = "", dialog } = useSearch({ from: "/memory" });
  const navigate = useNavigate();
  const show = (view: { q?: string; dialog?: string }) =>
    navigate({ to: "/memory", search: { project, q, ...view }, replace: true });
  const hasProjects = useProjects().length > 0;
  const may = useMay();
  const mayCreate = may("vault:write") && hasProjects;

  const index = useNotes(project);
  const isSearching = q.trim() !== "";
  const search = useQuery({
    queryKey: [notesQuery, "search", project, q],
    queryFn: ({ signal }) =>
      ok(api.GET("/api/search", { params: { query: { text: q, project, kind: "note" } }, signal })),
    enabled: isSearching,
    placeholderData: keepPreviousData,
  });
  const hits = isSearching ? search.data?.map((hit) => ({ ...hit, hook: hit.snippet })) : undefined;
  const notes = hits ?? index.data;
  const create = () => show({ dialog: "new" });
  useCommands([mayCreate && { ...keys.create, unlisted: true, run: create }]);

  return (
    <div className="page wide-page">
      <header className="stack">
        <div className="row">
          <h1 className="grow">Memory</h1>
          {mayCreate && (
            <Button icon={Plus} keys={keys.create.keys} onPress={create}>
              {keys.create.title}
            </Button>
          )}
        </div>
        <SearchField shortcut={keys.search} value={q} onChange={(q) => void show({ q })} />
      </header>
      <ErrorText error={isSearching ? search.error : index.error} />
      {notes?.length === 0 &&
        (hits ? (
          <Empty
            icon={SearchX}
            title="No note matches"
            text="A note must have every word. Try fewer, or others."
          />
        ) : (
          <Empty
            icon={BookOpen}
            title="No notes yet"
            text={
              hasProjects
                ? "Write down what is settled, one idea to a note. Every agent gets the index, and adds to it."
                : "Add a project first. Each has a memory of its own."
            }
          >
            {!hasProjects && may("admin") && (
              <Link className="button" to="/projects/new">
                Add a project
              </Link>
            )}
          </Empty>
        ))}
      {!!notes?.length && (
        <ul className="rows plain-list" aria-label="Notes">
          {notes.map((note) => (
            <Row key={`${note.project}/${note.id}`} {...note} />
          ))}
        </ul>
      )}
      {mayCreate && dialog === "new" && <NewNote onClose={() => show({})} />}
    </div>
  );
}

function Row({
  project,
  id,
  title,
  hook,
  updated,
}: {
  project: string;
  id: string;
  title: string;
  hook: string;
  updated?: string;
}) {
  const scope = useScope();
  const name = useProject(project)?.name;
  return (
    <li className="link-row">
      <div className="row">
        <h2 className="grow truncate">
          <Link {...notePage({ project, id }, scope)}>{title}</Link>
        </h2>
        {!scope && <span className="chip wide-only">{name}</span>}
        <span className="fixed small muted">{updated && <Ago at={updated} />}</span>
      </div>
      <p className="truncate muted">
        <Sentence text={hook} />
      </p>
    </li>
  );
}
