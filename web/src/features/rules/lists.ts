import type { Project, Schemas } from "@/api/types";

export type RuleList = Schemas["RuleList"];
export type ListedRule = Schemas["ListedRule"];

export function keyOf(list: RuleList): string {
  return "name" in list ? `${list.kind} ${list.name}` : list.kind;
}

export function nameOf(list: RuleList, projects: Project[]): string {
  if (list.kind === "everywhere") return "Allowed everywhere";
  if (list.kind === "dangerous") return "Dangerous";
  if (list.kind === "folder") return `Allowed in ${list.name}`;
  return `Allowed in ${projects.find(({ slug }) => slug === list.name)?.name ?? list.name}`;
}

/** The lists that bear on a project's tab, or under All every list there is. */
export function listsIn(scope: string | undefined, projects: Project[], rules: ListedRule[]): RuleList[] {
  const lists: RuleList[] = scope
    ? [{ kind: "project", name: scope }, { kind: "everywhere" }]
    : [
        { kind: "everywhere" },
        ...projects.map(({ slug }) => ({ kind: "project" as const, name: slug })),
        ...rules.map(({ list }) => list).filter(({ kind }) => kind !== "dangerous"),
      ];
  return [...new Map(lists.map((list) => [keyOf(list), list])).values(), { kind: "dangerous" }];
}
