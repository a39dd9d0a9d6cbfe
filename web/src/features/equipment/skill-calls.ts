import { api, ofName, ok } from "@/api/client";
import type { Schemas, Skill } from "@/api/types";
import { switchEquipment } from "@/parts/equipment";
import { toast, toastError } from "@/ui/toast";

export function addSkill(body: Schemas["NewSkill"]) {
  return ok(api.POST("/api/skills", { body }));
}

export async function removeSkill(name: string) {
  const removed = await ok(api.DELETE("/api/skills/{name}", { params: ofName(name) }));
  toast(`Removed ${name}. Its folder is kept at \`${removed.path}\`.`, {
    title: "Undo",
    run: () => bringBack(removed).catch(toastError),
  });
}

async function bringBack({ name: wanted, path, projects, groups }: Skill) {
  const { name } = await addSkill({ name: wanted, path });
  for (const place of [...projects.map((project) => ({ project })), ...groups.map((group) => ({ group }))])
    await switchEquipment({ kind: "skills", name, on: true, ...place });
}
