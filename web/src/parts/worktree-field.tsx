import type { Project } from "@/api/types";
import { SelectField } from "@/ui/field";

type Choice = "" | "yes" | "no";

interface Props {
  project: Project;
  /** Empty for "as the project says". */
  value: Choice;
  onChange: (worktree: Choice) => void;
}

export function WorktreeField({ project, ...rest }: Props) {
  return (
    <SelectField
      label="Works in"
      options={[
        { value: "", label: project.worktree ? "Default (worktree)" : "Default (checkout)" },
        { value: "yes", label: "Its own worktree" },
        { value: "no", label: "My checkout" },
      ]}
      {...rest}
    />
  );
}
