import { useNavigate } from "@tanstack/react-router";
import { api, ok } from "@/api/client";
import { expectTask } from "@/api/live";
import type { Project } from "@/api/types";
import RaceDialog from "@/parts/race-dialog";
import { taskPage, useScope } from "@/parts/scope";
import { toast } from "@/ui/toast";

interface Props {
  project: Project;
  /** Its first line is the to-do, and the rest its description. */
  text: string;
  attachments: string;
  onAdded: () => void;
  onClose: () => void;
}

/** A race on the composer's text. */
export default function NewRace({ project, text, attachments, onAdded, onClose }: Props) {
  const navigate = useNavigate();
  const scope = useScope();
  async function start(agents: string[]) {
    const body = { text, project: project.slug, single: true, description: attachments || undefined };
    const tasks = await ok(api.POST("/api/todos", { body: { ...body, race: agents } }));
    for (const task of tasks) expectTask(task);
    onAdded();
    const [race] = tasks;
    if (race)
      toast(`Queued the race ${race.id}.`, { title: "Open", run: () => navigate(taskPage(race, scope)) });
  }
  const [title = ""] = text.trim().split("\n");
  return <RaceDialog project={project} title={title} start={start} onClose={onClose} />;
}
