import { Checkbox, TextField } from "@/ui/field";

export interface Worktrees {
  dev: string;
  teardown: string;
  worktrees: string;
  lfs: boolean;
}

interface Props {
  value: Worktrees;
  onChange: (change: Partial<Worktrees>) => void;
}

export function WorktreeFields({ value, onChange }: Props) {
  const code = (key: "dev" | "teardown" | "worktrees") => ({
    className: "mono",
    spellCheck: false,
    autoCapitalize: "off",
    value: value[key],
    onChange: (text: string) => onChange({ [key]: text }),
  });
  return (
    <>
      <TextField
        label="Dev command"
        placeholder="For example: npm run dev -- --port $PORT"
        hint="Gives each task a preview. It runs in the task's worktree, and must listen on $PORT."
        {...code("dev")}
      />
      <div className="pairs">
        <TextField
          label="Teardown command"
          placeholder="For example: docker compose down"
          hint="Runs in a worktree before it is removed."
          {...code("teardown")}
        />
        <TextField
          label="Folder for worktrees"
          placeholder="In agentboard's home"
          hint="Those that exist stay where they are."
          {...code("worktrees")}
        />
      </div>
      <Checkbox checked={value.lfs} onChange={(lfs) => onChange({ lfs })}>
        Worktrees get the files that are in Git LFS
      </Checkbox>
    </>
  );
}
