// Where a branch stands, in words.

import type { Schemas } from "@/api/types";

type Branch = Schemas["Branch"];

export function distance({ ahead, behind }: Branch, base: string): string {
  if (ahead && behind) return `${ahead} ahead of ${base}, ${behind} behind`;
  if (ahead) return `${ahead} ahead of ${base}`;
  return behind ? `${behind} behind ${base}` : `Level with ${base}`;
}

export function pushState({ push, isRemote }: Branch): string {
  if (isRemote) return "Only on the remote";
  if (!push) return "Not pushed";
  const { upstream, ahead, behind, gone } = push;
  if (gone) return `${upstream} was deleted`;
  if (ahead && behind) return `${ahead} to push to ${upstream}, ${behind} to pull`;
  if (ahead) return `${ahead} to push to ${upstream}`;
  return behind ? `${behind} to pull from ${upstream}` : `Pushed to ${upstream}`;
}
