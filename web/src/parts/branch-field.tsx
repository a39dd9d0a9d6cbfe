import { useId } from "react";
import { useBranches } from "@/api/queries";
import { TextField } from "@/ui/field";

interface Props {
  project: string;
  value: string;
  onChange: (branch: string) => void;
  placeholder: string;
  hint?: string;
}

export function BaseBranchField({ project, ...rest }: Props) {
  const list = useId();
  const branches = useBranches(project).data ?? [];
  return (
    <>
      <TextField label="Base branch" list={list} spellCheck={false} autoCapitalize="off" {...rest} />
      <datalist id={list}>
        {branches.map((branch) => (
          <option key={branch} value={branch} />
        ))}
      </datalist>
    </>
  );
}
