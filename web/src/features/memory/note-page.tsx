import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { BookDashed, Pencil, Trash2 } from "lucide-react";
import { api, ok } from "@/api/client";
import { hasKind } from "@/api/error";
import { useMay } from "@/api/may";
import { followsTasks, notesQuery } from "@/api/queries";
import { withUndo } from "@/parts/bin-calls";
import { Markdown, MarkdownProject } from "@/parts/markdown";
import { useScope } from "@/parts/scope";
import { Versions } from "@/parts/versions";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { shortcuts } from "@/ui/shortcuts";
import { Ago } from "@/ui/time";
import { toastError } from "@/ui/toast";
import { Connections } from "./connections";
import { type NoteName, useNoteDraft } from "./draft";
import { Editor } from "./editor";

const keys = shortcuts.Memory;

export default function NotePage() {
  const { project, id } = useParams({ from: "/memory/$project/$id" });
  return (
    <MarkdownProject value={project}>
      <NoteView key={`${project}/${id}`} name={{ project, id: id.toLowerCase() }} />
    </MarkdownProject>
  );
}

function NoteView({ name }: { name: NoteName }) {
  const navigate = useNavigate();
  const index = { to: "/memory", search: { project: useScope() } } as const;
  const params = { path: { project: name.project, note: name.id } };
  const { data: note, error } = useQuery({
    queryKey: [notesQuery, "note", name],
    // For its backlinks.
    meta: followsTasks,
    queryFn: () =>
      ok(api.GET("/api/projects/{project}/notes/{note}", { params })).catch((error) => {
        if (hasKind(error, "not_found")) return null;
        throw error;
      }),
  });
  const may = useMay();
  const [mayWrite, mayDelete] = [may("vault:write"), may("tasks:control")];
  const [kept, setDraft] = useNoteDraft(name);
  const draft = mayWrite ? kept : undefined;
  const body = note?.body ?? "";
  const edit = () => setDraft((now) => now ?? { body, previous: body });
  const remove = () =>
    withUndo(api.DELETE("/api/projects/{project}/notes/{note}", { params })).then(
      () => navigate({ ...index, replace: true }),
      toastError,
    );
  useCommands([
    mayWrite && note !== undefined && { ...keys.edit, icon: Pencil, run: edit },
    mayDelete && note && { ...keys.delete, icon: Trash2, run: remove },
    { title: "Back to the notes", keys: shortcuts.Anywhere.close.keys, run: () => navigate(index) },
  ]);

  return (
    <article className="page wide-page" aria-label={name.id}>
      <header>
        <div className="row">
          <p className="grow truncate small muted">
            <Link className="link" {...index} activeOptions={{ exact: true }}>
              Memory
            </Link>{" "}
            · {name.id}
            {note && (
              <>
                {" "}
                · v{note.version} <Ago at={note.updated} />
              </>
            )}
          </p>
          {note && !draft && (
            <>
              {mayDelete && (
                <Button
                  variant="quiet"
                  icon={Trash2}
                  tip={keys.delete.title}
                  keys={keys.delete.keys}
                  onPress={remove}
                />
              )}
              {mayWrite && (
                <Button icon={Pencil} tip={keys.edit.title} keys={keys.edit.keys} onPress={edit}>
                  Edit
                </Button>
              )}
            </>
          )}
        </div>
        <h1 className="sentence">{note?.title ?? (draft ? "New note" : name.id)}</h1>
      </header>
      <ErrorText error={error} />
      {draft && (note !== undefined || error) && (
        <Editor name={name} note={note ?? undefined} draft={draft} />
      )}
      {!draft && note && <Markdown text={note.body} />}
      {!draft && note === null && (
        <Empty
          icon={BookDashed}
          title="This note is not written yet"
          text="If it was deleted, it is in the bin."
        >
          {mayWrite && (
            <Button variant="primary" keys={keys.edit.keys} onPress={edit}>
              Write it
            </Button>
          )}
        </Empty>
      )}
      {note && <Connections note={note} />}
      {!!note?.history.length && (
        <section className="stack" aria-label="History">
          <h2>History</h2>
          <Versions updates={note.history} current={note.body} />
        </section>
      )}
    </article>
  );
}
