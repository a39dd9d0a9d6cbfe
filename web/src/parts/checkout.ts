// Moving the user's own checkout.

import { api, ofProject, ofTask, ok } from "@/api/client";
import { refetchRepository } from "@/api/queries";
import type { Task } from "@/api/types";
import { toast } from "@/ui/toast";

export async function switchCheckout(project: string, branch: string) {
  const now = await ok(
    api.POST("/api/projects/{project}/switch", { params: ofProject(project), body: { branch } }),
  );
  toast(`Your checkout is on \`${now.branch}\`.`);
  await refetchRepository(project);
}

export async function tryInCheckout(task: Task) {
  await ok(api.POST("/api/projects/{project}/tasks/{id}/try", { params: ofTask(task) }));
  toast(`Your checkout has the latest work of ${task.id}.`);
}

export async function goBack(project: string) {
  const { branch } = await ok(api.POST("/api/projects/{project}/go-back", { params: ofProject(project) }));
  toast(`Your checkout is back ${branch ? `on ${branch}` : "where it was"}.`);
}
