import type { ComponentProps } from "react";
import { fromTasks, useList } from "@/api/live";
import { SuggestingField, type TextField } from "@/ui/field";
import { withParents } from "./group-names";

const ofOpenTasks = fromTasks((tasks) => [
  ...new Set(tasks.flatMap(({ group, finished }) => (group && !finished ? group : []))),
]);

/** In their order, and then those that only an open task names. */
export function useGroupNames(): string[] {
  return useList(({ groups, tasks }) =>
    withParents([...groups.map(({ name }) => name), ...ofOpenTasks(tasks)]),
  );
}

/** Takes a known group or a new one. */
export function GroupField(props: Omit<ComponentProps<typeof TextField>, "label">) {
  return <SuggestingField label="Group" placeholder="None" suggestions={useGroupNames()} {...props} />;
}
