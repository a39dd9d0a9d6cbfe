import { useMutation } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { useTemplates } from "@/api/queries";
import type { Priority, Schemas, Template } from "@/api/types";
import { AgentField } from "@/parts/agent-field";
import { priorities } from "@/parts/priorities";
import { closeTemplateForm } from "@/parts/template-form-request";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Field, SelectField, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { commaSeparated, slugOf } from "@/ui/format";
import { useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { toast } from "@/ui/toast";

interface Fields {
  name: string;
  kind: Schemas["TemplateKind"];
  text: string;
  description: string;
  agent: string;
  priority: Priority | "";
  labels: string;
  worktree: "" | "yes" | "no";
}

const untouched: Partial<Fields> = {};

const kinds = [
  { value: "task", label: "A task, which opens the form" },
  { value: "line", label: "To-do lines, which fill the composer" },
] as const;

const places = [
  { value: "", label: "Default" },
  { value: "yes", label: "Its own worktree" },
  { value: "no", label: "My checkout" },
] as const;

function fieldsOf({
  name = "",
  kind = "task",
  text = "",
  description = "",
  agent,
  priority,
  labels = [],
  worktree,
}: Template): Fields {
  return {
    name,
    kind,
    text,
    description,
    agent: agent ?? "",
    priority: priority ?? "",
    labels: labels.join(", "),
    worktree: worktree == null ? "" : worktree ? "yes" : "no",
  };
}

function templateOf({ agent, priority, labels, worktree, ...rest }: Fields): Template {
  return {
    ...rest,
    agent: agent || null,
    priority: priority || null,
    labels: commaSeparated(labels),
    worktree: worktree ? worktree === "yes" : null,
  };
}

export default function TemplateForm({ template }: { template: Template }) {
  const [changes, setChanges] = useStored(
    `draft:template:${template.id ?? `new:${slugOf(template.text ?? "")}`}`,
    untouched,
  );
  const fields = { ...fieldsOf(template), ...changes };
  const bind = <Key extends keyof Fields>(key: Key) => ({
    value: fields[key],
    onChange: (value: Fields[Key]) => setChanges({ ...changes, [key]: value }),
  });
  const { data: others, isPending: isLoading } = useTemplates();
  const isTaken = others?.some(({ id, name }) => id !== template.id && name === fields.name.trim());
  const save = useMutation({
    mutationFn() {
      // Saving under another template's id would replace that one.
      const stem = slugOf(fields.name) || "template";
      let id = template.id ?? stem;
      for (let number = 2; !template.id && others?.some((other) => other.id === id); number++)
        id = `${stem}-${number}`;
      return ok(api.PUT("/api/templates/{id}", { params: { path: { id } }, body: templateOf(fields) }));
    },
    onSuccess({ name }) {
      closeTemplateForm();
      setChanges(undefined);
      toast(`Saved the template “${name}”.`);
    },
  });
  const isBusy = save.isPending || isLoading;

  return (
    <Dialog title={template.id ? "Edit the template" : "New template"} onClose={closeTemplateForm}>
      <Form onSubmit={() => isBusy || isTaken || save.mutate()}>
        <TextField
          label="Name"
          required
          autoFocus
          maxLength={100}
          hint={isTaken && !isBusy && <span className="bad">Another template has this name.</span>}
          {...bind("name")}
        />
        <SelectField label="Kind" options={kinds} {...bind("kind")} />
        {fields.kind === "line" ? (
          <Field label="To-do lines">
            {(control) => <TextArea {...control} rows={3} {...bind("text")} />}
          </Field>
        ) : (
          <>
            <TextField label="Title" maxLength={500} {...bind("text")} />
            <Field label="Description">
              {(control) => <TextArea {...control} rows={3} {...bind("description")} />}
            </Field>
            <div className="pairs">
              <AgentField none="Automatic" {...bind("agent")} />
              <SelectField<Fields["priority"]>
                label="Priority"
                options={[{ value: "", label: "Default" }, ...priorities]}
                {...bind("priority")}
              />
              <TextField label="Labels" placeholder="Comma-separated" {...bind("labels")} />
              <SelectField label="Works in" options={places} {...bind("worktree")} />
            </div>
          </>
        )}
        <ErrorText error={save.error} />
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter" isPending={isBusy}>
            Save
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
