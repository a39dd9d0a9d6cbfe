import "./form.css";
import { type ReactNode, useRef } from "react";
import type { Project } from "@/api/types";
import { useAgent } from "@/parts/accounts";
import { AgentField } from "@/parts/agent-field";
import { MarkdownEditor } from "@/parts/attachments";
import { BranchField } from "@/parts/branch-field";
import { GroupField } from "@/parts/group-field";
import { HostField } from "@/parts/host-field";
import { priorities } from "@/parts/priorities";
import { WorktreeField } from "@/parts/worktree-field";
import { DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, SelectField, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { type Fields, usesWorktree } from "./fields";

interface Props {
  project: Project;
  fields: Fields;
  onChange: (update: (fields: Fields) => Partial<Fields>) => void;
  onSubmit: () => void;
  focusTitle: boolean;
  /** A batch never runs itself, so it has none of a run's options but the base. */
  isBatch?: boolean;
  error: unknown;
  belowDescription?: ReactNode;
  /** The buttons. */
  children: ReactNode;
}

const models = [
  { value: "light", label: "Light" },
  { value: "normal", label: "Normal" },
  { value: "heavy", label: "Heavy" },
] as const;

export function FieldsForm({
  project,
  fields,
  onChange,
  onSubmit,
  focusTitle,
  isBatch,
  error,
  belowDescription,
  children,
}: Props) {
  const form = useRef<HTMLFormElement>(null);
  const bind = <Key extends keyof Fields>(key: Key) => ({
    value: fields[key],
    onChange: (value: Fields[Key]) => onChange(() => ({ [key]: value })),
  });
  const agent = useAgent(fields.agent || project.agent);
  const hasWorktree = usesWorktree(fields, project);
  const carriesOn = fields.onBranch.trim() !== "";
  const common = (
    <>
      <SelectField label="Priority" options={priorities} {...bind("priority")} />
      <TextField label="Labels" placeholder="Comma-separated" {...bind("labels")} />
    </>
  );
  const base = (
    <BranchField
      label="Base branch"
      project={project.slug}
      placeholder={project.base ?? "Default"}
      {...bind("base")}
    />
  );

  return (
    <Form ref={form} onSubmit={onSubmit}>
      <TextField label="Title" required maxLength={500} autoFocus={focusTitle} {...bind("title")} />
      <div className="field">
        <label htmlFor="task-description">Description</label>
        <MarkdownEditor
          id="task-description"
          long
          below={belowDescription}
          rows={4}
          placeholder="What the agent should know"
          value={fields.description}
          onChange={(update) => onChange(({ description }) => ({ description: update(description) }))}
          onSubmit={() => form.current?.requestSubmit()}
        />
      </div>
      {isBatch ? (
        <div className="task-fields">
          {common}
          {base}
        </div>
      ) : (
        <>
          <div className="task-fields">
            <AgentField
              project={project}
              host={fields.host}
              none={project.agent && !fields.host ? `Automatic (${project.agent})` : "Automatic"}
              {...bind("agent")}
            />
            <SelectField label="Model" options={models} {...bind("model")} />
            {common}
            <GroupField {...bind("group")} />
            <HostField {...bind("host")} />
            {!fields.host && <WorktreeField project={project} {...bind("worktree")} />}
            {hasWorktree && (
              <>
                <TextField
                  label="Branch name"
                  placeholder="Automatic"
                  disabled={carriesOn}
                  spellCheck={false}
                  autoCapitalize="off"
                  {...bind("branch")}
                  value={carriesOn ? fields.onBranch : fields.branch}
                />
                <BranchField
                  label="Carry on a branch"
                  project={project.slug}
                  placeholder="None"
                  {...bind("onBranch")}
                />
                {base}
              </>
            )}
            <TextField
              label="Time limit (minutes)"
              type="number"
              min={1}
              max={240}
              placeholder="60"
              {...bind("timeLimit")}
            />
          </div>
          {fields.host ? (
            <p className="small muted">
              Its agent works on {fields.host}, and cannot plan first. Its worktree, check, review and landing
              stay here.
            </p>
          ) : (
            <Checkbox checked={fields.plan} onChange={bind("plan").onChange}>
              <span>
                Plan first <span className="muted">· it only reads until you approve its plan</span>
              </span>
            </Checkbox>
          )}
          {fields.plan && !fields.host && agent && !agent.abilities.includes("plan") && (
            <p className="small bad" role="status">
              {agent.label} cannot be started read-only. Pick another agent to plan first.
            </p>
          )}
          {!hasWorktree && (
            <p className="small muted">
              The agent edits the files in your own checkout, and nothing is committed.
            </p>
          )}
        </>
      )}
      <ErrorText error={error} />
      <DialogButtons>{children}</DialogButtons>
    </Form>
  );
}
