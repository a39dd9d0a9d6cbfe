import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useProjects } from "@/api/live";
import { useNotes } from "@/api/queries";
import { notePage, useScope, useTargetProject } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { SelectField, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { slugOf } from "@/ui/format";
import { useNoteDraft } from "./draft";

/** Names the note. It is written on its own page. */
export function NewNote({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const scope = useScope();
  const projects = useProjects();
  const [target, pick] = useTargetProject();
  const [title, setTitle] = useState("");
  const [typedId, setId] = useState<string>();
  const name = { project: target?.slug ?? "", id: slugOf(typedId ?? title) };
  const [, setDraft] = useNoteDraft(name);
  const taken = useNotes(target?.slug).data?.find(({ id }) => id === name.id);
  if (!target) return null;

  function begin() {
    if (!taken) setDraft((now) => ({ body: "", previous: "", ...now, title }));
    void navigate({ ...notePage(name, scope), replace: true });
  }
  return (
    <Dialog title={`New note in ${target.name}`} onClose={onClose}>
      <Form onSubmit={begin}>
        <TextField label="Title" required autoFocus maxLength={500} value={title} onChange={setTitle} />
        <TextField
          label="Id"
          required
          pattern=".*[a-zA-Z0-9].*"
          className="mono"
          spellCheck={false}
          autoCapitalize="off"
          hint={
            taken ? `“${taken.title}” has this id.` : `Tasks and notes link to it as [[${name.id || "id"}]].`
          }
          value={typedId ?? name.id}
          onChange={setId}
        />
        {!scope && projects.length > 1 && (
          <SelectField
            label="Project"
            value={target.slug}
            options={projects.map(({ slug, name }) => ({ value: slug, label: name }))}
            onChange={pick}
          />
        )}
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter">
            {taken ? "Open that note" : "Write it"}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
