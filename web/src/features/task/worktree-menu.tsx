import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Code, Copy, FlaskConical, FolderOpen, SquareTerminal } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { Run, Task } from "@/api/types";
import { tryInCheckout } from "@/parts/checkout";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { copy } from "@/ui/copy";
import { Menu } from "@/ui/menu";
import { toast, toastError } from "@/ui/toast";

/** A person's ways to the task's files. A worktree that has gone by itself comes back for them. */
export function WorktreeMenu({ task, run }: { task: Task; run: Run }) {
  const navigate = useNavigate();
  const project = useScope();
  const may = useMay();
  const call = useMutation({ mutationFn: (act: () => Promise<unknown>) => act(), onError: toastError });
  const calling = (act: () => Promise<unknown>) => () => call.isPending || call.mutate(act);
  const params = ofTask(task);

  async function openShell() {
    const { id } = await ok(api.POST("/api/projects/{project}/tasks/{id}/shell", { params }));
    await navigate({ to: "/sessions/$id", params: { id }, search: { project } });
  }
  async function openEditor() {
    await ok(api.POST("/api/projects/{project}/tasks/{id}/editor", { params }));
    toast("Opened in your editor, on the machine that runs agentboard.");
  }
  async function copyPath() {
    const { text } = await ok(api.POST("/api/projects/{project}/tasks/{id}/path", { params }));
    await copy(text, `\`${text}\``);
  }

  const hasFiles = run.worktree || (run.branch && run.commit && run.phase !== "discarded");
  const entries = hasFiles
    ? [
        may("sessions:control") && {
          title: "Open a shell there",
          icon: SquareTerminal,
          run: calling(openShell),
        },
        may("sessions:control") && { title: "Open in my editor", icon: Code, run: calling(openEditor) },
        may("tasks:control") && { title: "Copy the path", icon: Copy, run: calling(copyPath) },
        may("tasks:merge") && {
          title: "Try in my checkout",
          icon: FlaskConical,
          run: calling(() => tryInCheckout(task)),
        },
      ].filter((entry) => !!entry)
    : [];
  useCommands(entries);
  if (entries.length === 0) return null;
  return (
    <Menu entries={entries}>
      <Button variant="quiet" icon={FolderOpen} tip="Worktree" />
    </Menu>
  );
}
