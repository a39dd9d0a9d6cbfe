import { useMutation } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import { useMay } from "@/api/may";
import { queryClient, taskQuery } from "@/api/queries";
import type { Task } from "@/api/types";
import { MarkdownEditor } from "@/parts/attachments";
import { ChangedDescription } from "@/parts/changed-description";
import { EditSummary } from "@/parts/edit-summary";
import { Markdown } from "@/parts/markdown";
import { SaveButtons } from "@/parts/save-buttons";
import { identityKey, type TaskIdentity } from "@/parts/task-identity";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { toast } from "@/ui/toast";

interface Draft {
  text: string;
  /** The description that the edit started from. */
  previous: string;
  summary?: string;
}

/** The description is being edited for as long as there is a draft. */
export function useDescriptionDraft(task: TaskIdentity) {
  const [draft, setDraft] = useStored<Draft | undefined>(`draft:description:${identityKey(task)}`, undefined);
  return { draft, setDraft, begin: (text: string) => setDraft((now) => now ?? { text, previous: text }) };
}

export function Description({ task, text }: { task: Task; text: string }) {
  const may = useMay();
  const { draft, setDraft, begin } = useDescriptionDraft(task);
  const save = useMutation({
    async mutationFn({ text: description, previous, summary }: Draft) {
      await ok(
        api.PATCH("/api/projects/{project}/tasks/{id}/description", {
          params: ofTask(task),
          body: { description, previous, summary },
        }),
      );
      await queryClient.invalidateQueries({ queryKey: taskQuery(task, "detail") });
      // What was typed on the way is the start of the next edit.
      const saved = queryClient.getQueryData<Task>(taskQuery(task, "detail"))?.description ?? description;
      setDraft((now) => (now && now.text !== description ? { text: now.text, previous: saved } : undefined));
    },
  });
  const wasChanged = !!draft && draft.previous !== text && !save.isPending;

  function cancel() {
    if (draft?.text !== draft?.previous)
      toast("Your edit is dropped.", { title: "Undo", run: () => setDraft(draft) });
    setDraft(undefined);
    save.reset();
  }

  return (
    <section className="task-section" aria-label="Description">
      <header className="row">
        <h2 className="grow">Description</h2>
        {!draft && may("vault:write") && (
          <Button
            variant="quiet"
            icon={Pencil}
            tip={shortcuts.Task.edit.title}
            keys={shortcuts.Task.edit.keys}
            onPress={() => begin(text)}
          >
            Edit
          </Button>
        )}
      </header>
      {!draft &&
        (text ? (
          <Markdown text={text} />
        ) : (
          <p className="muted">{task.batch ? "None." : "None. The agent gets the title alone."}</p>
        ))}
      {wasChanged && <ChangedDescription text={text} />}
      {draft && (
        <MarkdownEditor
          aria-label="Description"
          autoFocus
          long
          rows={6}
          value={draft.text}
          onFocus={({ target }) =>
            draft.text === draft.previous && target.setSelectionRange(text.length, text.length)
          }
          onChange={(update) => setDraft((now) => now && { ...now, text: update(now.text) })}
          onSubmit={() => save.isPending || save.mutate(draft)}
          below={
            <EditSummary
              value={draft.summary}
              onChange={(summary) => setDraft({ ...draft, summary })}
              onSubmit={() => save.isPending || save.mutate(draft)}
            />
          }
          buttons={(isUploading) => (
            <SaveButtons
              wasChanged={wasChanged}
              isPending={save.isPending || isUploading}
              onCancel={cancel}
              onSave={() => save.mutate({ ...draft, previous: text })}
            />
          )}
        />
      )}
      <ErrorText error={save.error} />
    </section>
  );
}
