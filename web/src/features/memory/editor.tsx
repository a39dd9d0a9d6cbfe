import { useMutation } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { notesQuery, queryClient } from "@/api/queries";
import type { Note } from "@/api/types";
import { MarkdownEditor } from "@/parts/attachments";
import { ChangedDescription } from "@/parts/changed-description";
import { EditSummary } from "@/parts/edit-summary";
import { SaveButtons } from "@/parts/save-buttons";
import { ErrorText } from "@/ui/error-text";
import { Input } from "@/ui/field";
import { toast } from "@/ui/toast";
import { type Draft, type NoteName, useNoteDraft } from "./draft";

export function Editor({ name, note, draft }: { name: NoteName; note: Note | undefined; draft: Draft }) {
  const [, setDraft] = useNoteDraft(name);
  const current = note?.body ?? "";
  const save = useMutation({
    async mutationFn(sent: Draft) {
      const params = { path: { project: name.project, note: name.id } };
      const body = { ...sent, title: sent.title?.trim() || undefined };
      const saved = await ok(api.PUT("/api/projects/{project}/notes/{note}", { params, body }));
      await queryClient.invalidateQueries({ queryKey: [notesQuery] });
      // What was typed on the way is the start of the next edit.
      setDraft((now) =>
        now && (now.body !== sent.body || now.title !== sent.title)
          ? { title: now.title === sent.title ? undefined : now.title, body: now.body, previous: saved.body }
          : undefined,
      );
      if (saved.warning) toast(saved.warning);
    },
  });
  const wasChanged = !!note && draft.previous !== current && !save.isPending;
  const submit = () => save.isPending || save.mutate(note ? draft : { ...draft, previous: "" });
  function cancel() {
    if (draft.body !== draft.previous || draft.title)
      toast("Your edit is dropped.", { title: "Undo", run: () => setDraft(draft) });
    setDraft(undefined);
  }

  return (
    <section className="stack" aria-label="Editor">
      {wasChanged && <ChangedDescription what="note" text={current} />}
      <Input
        aria-label="Title"
        placeholder="Title"
        maxLength={500}
        value={draft.title ?? note?.title ?? ""}
        onChange={(title) => setDraft({ ...draft, title })}
      />
      <MarkdownEditor
        aria-label="Note"
        placeholder="One idea. The first line is its hook in the index, and [[note-id]] links to another."
        autoFocus
        long
        rows={10}
        value={draft.body}
        onChange={(update) => setDraft((now) => now && { ...now, body: update(now.body) })}
        onSubmit={submit}
        below={
          note && (
            <EditSummary
              value={draft.summary}
              onChange={(summary) => setDraft({ ...draft, summary })}
              onSubmit={submit}
            />
          )
        }
        buttons={(isUploading) => (
          <SaveButtons
            wasChanged={wasChanged}
            isPending={save.isPending || isUploading}
            onCancel={cancel}
            onSave={() => save.mutate({ ...draft, previous: current })}
          />
        )}
      />
      <ErrorText error={save.error} />
    </section>
  );
}
