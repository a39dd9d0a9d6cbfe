import type { ComponentProps } from "react";
import { useBranches } from "@/api/queries";
import { SuggestingField, type TextField } from "@/ui/field";

interface Props extends ComponentProps<typeof TextField> {
  /** Whose branches are suggested. */
  project: string | undefined;
}

export function BranchField({ project, ...rest }: Props) {
  return <SuggestingField suggestions={useBranches(project).data ?? []} {...rest} />;
}
