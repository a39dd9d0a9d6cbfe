import { useNavigate } from "@tanstack/react-router";
import { Trash2 } from "lucide-react";
import { api } from "@/api/client";
import type { Project } from "@/api/types";
import { withUndo } from "@/parts/bin-calls";
import { useCommands } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { toastError } from "@/ui/toast";

export function DeleteProject({ project }: { project: Project }) {
  const navigate = useNavigate();
  const title = "Delete the project";
  const run = () =>
    withUndo(api.DELETE("/api/projects/{project}", { params: { path: { project: project.slug } } })).then(
      () => navigate({ to: "/board", search: {}, replace: true }),
      toastError,
    );
  useCommands([{ title, icon: Trash2, run }]);
  return (
    <div className="row">
      <p className="grow muted">Its tasks and notes go to the bin. Its repository is not touched.</p>
      <DecisionButton variant="danger" icon={Trash2} onPress={run}>
        {title}
      </DecisionButton>
    </div>
  );
}
