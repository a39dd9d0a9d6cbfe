import { type ComponentProps, useId } from "react";
import { useBranches } from "@/api/queries";
import { TextField } from "@/ui/field";

interface Props extends ComponentProps<typeof TextField> {
  /** Whose branches are suggested. */
  project: string | undefined;
}

export function BranchField({ project, ...rest }: Props) {
  const list = useId();
  const branches = useBranches(project).data ?? [];
  return (
    <>
      <TextField list={list} spellCheck={false} autoCapitalize="off" {...rest} />
      <datalist id={list}>
        {branches.map((branch) => (
          <option key={branch} value={branch} />
        ))}
      </datalist>
    </>
  );
}
