import { Checkbox, TextField } from "@/ui/field";
import type { ProjectFields } from "./project-fields";

export function WorktreeFields({ fields, text, choose }: ProjectFields) {
  return (
    <>
      <TextField
        label="Dev command"
        placeholder="For example: npm run dev -- --port $PORT"
        className="mono"
        {...text(
          "dev",
          "Gives each task a preview. It runs in the task's worktree, and must listen on $PORT.",
        )}
      />
      <div className="pairs">
        <TextField
          label="Teardown command"
          placeholder="For example: docker compose down"
          className="mono"
          {...text("teardown", "Runs in a worktree before it is removed.")}
        />
        <TextField
          label="Folder for worktrees"
          placeholder="In agentboard's home"
          className="mono"
          {...text("worktrees", "Those that exist stay where they are.")}
        />
      </div>
      <Checkbox checked={fields.lfs} onChange={(lfs) => choose({ lfs })}>
        Worktrees get the files that are in Git LFS
      </Checkbox>
    </>
  );
}
