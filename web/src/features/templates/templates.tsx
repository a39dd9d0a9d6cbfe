import { FileText, LayoutTemplate, Pencil, Plus, TextCursorInput, Trash2 } from "lucide-react";
import { api } from "@/api/client";
import { useTemplates } from "@/api/queries";
import type { Template } from "@/api/types";
import { withUndo } from "@/parts/bin-calls";
import { openTemplateForm } from "@/parts/template-form-request";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { toastError } from "@/ui/toast";

export default function Templates() {
  const { data: templates, error } = useTemplates();
  const create = { title: "New template", icon: Plus, run: () => openTemplateForm({ kind: "task" }) };
  useCommands([create]);
  return (
    <div className="page">
      <header className="row">
        <h1 className="grow">Templates</h1>
        <Button icon={Plus} onPress={create.run}>
          {create.title}
        </Button>
      </header>
      <ErrorText error={error} />
      {templates?.length === 0 && (
        <Empty
          icon={LayoutTemplate}
          title="No templates yet"
          text="Save a task or a to-do line that you write often, and pick it from the composer."
        />
      )}
      {!!templates?.length && (
        <ul className="rows plain-list" aria-label="Templates">
          {templates.map((template) => (
            <Row key={template.id} template={template} />
          ))}
        </ul>
      )}
    </div>
  );
}

function Row({ template }: { template: Template }) {
  const { id = "", name, kind, text, description, agent, priority } = template;
  const Icon = kind === "line" ? TextCursorInput : FileText;
  const edit = { title: `Edit ${name}`, icon: Pencil, run: () => openTemplateForm(template) };
  const remove = {
    title: `Delete ${name}`,
    icon: Trash2,
    run: () => withUndo(api.DELETE("/api/templates/{id}", { params: { path: { id } } })).catch(toastError),
  };
  useCommands([edit, remove]);
  return (
    <li className="row">
      <Icon className="muted" />
      <div className="grow">
        <p className="truncate">{name}</p>
        <p className="small muted truncate">
          {[text || description, agent, priority].filter(Boolean).join(" · ")}
        </p>
      </div>
      {[edit, remove].map(({ title, icon, run }) => (
        <DecisionButton key={title} variant="quiet" icon={icon} tip={title} onPress={run} />
      ))}
    </li>
  );
}
