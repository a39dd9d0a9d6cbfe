import { useNavigate } from "@tanstack/react-router";
import { BookmarkPlus, FileText, LayoutTemplate, Settings2, TextCursorInput } from "lucide-react";
import { useMay } from "@/api/may";
import { useTemplates } from "@/api/queries";
import { useScope } from "@/parts/scope";
import { openTaskFormFrom, openTemplateForm } from "@/parts/template-form-request";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Menu } from "@/ui/menu";

/** `text` is what the composer holds. */
export function TemplateMenu({ text, onLine }: { text: string; onLine: (line: string) => void }) {
  const navigate = useNavigate();
  const project = useScope();
  const may = useMay();
  const templates = (useTemplates().data ?? []).map((template) => ({
    title: template.name ?? "",
    icon: template.kind === "line" ? TextCursorInput : FileText,
    run: () => (template.kind === "line" ? onLine(template.text ?? "") : openTaskFormFrom(template)),
  }));
  const save = may("tasks:control") &&
    text.trim() !== "" && {
      title: "Save as a template…",
      icon: BookmarkPlus,
      run: () => openTemplateForm({ kind: "line", text: text.trim() }),
    };
  const manage = may("admin") && {
    title: "Manage templates",
    icon: Settings2,
    run: () => navigate({ to: "/settings/templates", search: { project } }),
  };
  useCommands([save, ...templates.map((entry) => ({ ...entry, title: `Use the template ${entry.title}` }))]);
  return (
    <Menu entries={[...templates, save, manage].filter((entry) => !!entry)}>
      <Button variant="quiet" icon={LayoutTemplate} tip="Templates" />
    </Menu>
  );
}
