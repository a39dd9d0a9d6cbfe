// A group's name is a path, such as `work/billing`.

import type { Group } from "@/api/types";

/** The daemon takes `#Back End` and `back-end` for one group. */
export function groupKey(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .split("/")
    .flatMap((part) => part.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? [])
    .join("/");
}

/** Its outermost parent first, and itself last. */
export function lineage(name: string): string[] {
  return name.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
}

/** Whether it is that group, or inside it. */
export function isWithin(name: string | null | undefined, outer: string): boolean {
  return !!name && `${groupKey(name)}/`.startsWith(`${groupKey(outer)}/`);
}

/** Each once, with the groups around it, in the first spelling that is given. */
export function withParents(names: string[]): string[] {
  const spellings = new Map<string, string>();
  for (const name of [...new Set(names)].flatMap(lineage)) {
    const key = groupKey(name);
    if (!spellings.has(key)) spellings.set(key, name);
  }
  return [...spellings.values()];
}

/** A setting of that group, or of the nearest around it that has one. */
export function inherited(groups: Group[], name: string, setting: "dir" | "account"): string | undefined {
  return groups.findLast((group) => group[setting] && isWithin(name, group.name))?.[setting] ?? undefined;
}

export function parentOf(name: string): string | undefined {
  return lineage(name).at(-2);
}
