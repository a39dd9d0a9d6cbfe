import { useAccounts } from "@/api/live";
import { useAgents } from "@/api/queries";
import type { Project, Schemas } from "@/api/types";
import { useAgentChoices } from "@/parts/accounts";
import { useForge } from "@/parts/forge";
import { Checkbox, SelectField } from "@/ui/field";

export interface Landing {
  merge: Schemas["MergeStyle"];
  autoMerge: boolean;
  pullRequests: boolean;
  /** Empty for none. */
  reviewer: string;
}

interface Props {
  project: Project;
  value: Landing & { check: string };
  onChange: (change: Partial<Landing>) => void;
}

const styles = [
  { value: "merge", label: "Merge: a fast-forward or a merge commit" },
  { value: "squash", label: "Squash: one commit for each task" },
  { value: "rebase", label: "Rebase: its commits, one by one" },
] as const;

export function LandingFields({
  project,
  value: { merge, autoMerge, pullRequests, reviewer, check },
  onChange,
}: Props) {
  const isHosted = !!useForge(project.slug).data;
  const reviewers = [
    { value: "", label: "None" },
    { value: "auto", label: "Any account but the author's" },
    ...useReadOnlyChoices(project),
  ];
  if (reviewers.every(({ value }) => value !== reviewer))
    reviewers.push({ value: reviewer, label: reviewer });
  return (
    <>
      <div className="pairs">
        <SelectField
          label="Reviewer"
          hint="Reads work that has passed its check. Its findings go back to the author."
          options={reviewers}
          value={reviewer}
          onChange={(reviewer) => onChange({ reviewer })}
        />
        <SelectField
          label="Merge style"
          options={styles}
          value={merge}
          onChange={(merge) => onChange({ merge })}
        />
      </div>
      {(isHosted || project.pullRequests) && (
        <Checkbox checked={pullRequests} onChange={(pullRequests) => onChange({ pullRequests })}>
          <span>
            Land by pull request{" "}
            <span className="muted">· every merge opens one, as a protected branch needs</span>
          </span>
        </Checkbox>
      )}
      <Checkbox checked={autoMerge} onChange={(autoMerge) => onChange({ autoMerge })}>
        <span>
          Work lands by itself{" "}
          <span className="muted">· once it has passed its check and its cross-review</span>
        </span>
      </Checkbox>
      {autoMerge && !check.trim() && !reviewer && (
        <p className="small bad" role="status">
          Nothing lands by itself until the project has a check command or a reviewer.
        </p>
      )}
    </>
  );
}

/** A reviewer must be one that can be started read-only. */
function useReadOnlyChoices(project: Project) {
  const accounts = useAccounts();
  const able = useAgents().data?.filter(({ abilities }) => abilities.includes("plan"));
  return useAgentChoices(project).filter(({ value }) => {
    const agent = accounts.find(({ id }) => id === value)?.agent ?? value;
    return able?.some(({ name }) => name === agent);
  });
}
