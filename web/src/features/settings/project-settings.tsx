import { useMutation } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { useLive } from "@/api/live";
import type { Priority, Project, Schemas } from "@/api/types";
import { AgentField } from "@/parts/agent-field";
import { BranchField } from "@/parts/branch-field";
import { priorities } from "@/parts/priorities";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, SelectField, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { useStored } from "@/ui/stored";
import { toast } from "@/ui/toast";
import { AllowedAccounts } from "./allowed-accounts";
import { type Landing, LandingFields } from "./landing-fields";
import { WorktreeFields, type Worktrees } from "./worktree-fields";

interface Fields extends Landing, Worktrees {
  agent: string;
  priority: Priority;
  base: string;
  setup: string;
  check: string;
  permissions: Schemas["Permissions"] | "";
  worktree: boolean;
  agentsFinish: boolean;
  sandbox: boolean;
  accounts: string[];
  route: boolean | null;
}

const untouched: Partial<Fields> = {};

const permissions = [
  { value: "", label: "As set for each agent" },
  { value: "ask", label: "Ask before edits and commands" },
  { value: "edits", label: "Edit freely, ask before commands" },
  { value: "own", label: "As when I run the agent myself" },
] as const;

export function ProjectSettings({ project }: { project: Project }) {
  const [changes, setChanges] = useStored(`draft:settings:${project.slug}`, untouched);
  const fields: Fields = {
    agent: project.agent ?? "",
    priority: project.priority,
    base: project.base ?? "",
    setup: project.setup ?? "",
    check: project.check ?? "",
    permissions: project.permissions ?? "",
    worktree: project.worktree,
    agentsFinish: project.agentsFinish,
    sandbox: project.sandbox,
    accounts: project.accounts,
    route: project.route ?? null,
    merge: project.merge,
    autoMerge: project.autoMerge,
    pullRequests: project.pullRequests,
    reviewer: project.reviewer ?? "",
    dev: project.dev ?? "",
    teardown: project.teardown ?? "",
    worktrees: project.worktrees ?? "",
    lfs: project.lfs,
    ...changes,
  };
  const bind = <Key extends keyof Fields>(key: Key) => ({
    value: fields[key],
    onChange: (value: Fields[Key]) => setChanges({ ...changes, [key]: value }),
  });
  const save = useMutation({
    mutationFn(sent: Partial<Fields>) {
      const body = { ...sent, permissions: sent.permissions === "" ? null : sent.permissions };
      return ok(api.PATCH("/api/projects/{project}", { params: { path: { project: project.slug } }, body }));
    },
    onSuccess(_, sent) {
      // What was changed on the way is still to be saved.
      setChanges((now) => (now === sent ? undefined : now));
      toast(`Saved the settings of ${project.name}.`);
    },
  });
  const queueRoutes = useLive((state) => state.queue?.route);
  const command = { className: "mono", spellCheck: false, autoCapitalize: "off" };

  return (
    <Form aria-label={`Settings of ${project.name}`} onSubmit={() => save.isPending || save.mutate(changes)}>
      <header>
        <h2 className="sentence">{project.name}</h2>
        <p className="sentence mono muted">
          {project.path ?? "It has no repository on this machine."}
          {project.folder && `, in its folder ${project.folder}`}
        </p>
      </header>
      <div className="pairs">
        <AgentField label="Default agent" none="Automatic" {...bind("agent")} />
        <SelectField label="Default priority" options={priorities} {...bind("priority")} />
        <BranchField
          label="Base branch"
          project={project.slug}
          placeholder="The repository's default"
          {...bind("base")}
        />
        <SelectField
          label="Agents work in"
          options={[
            { value: "worktree", label: "A worktree for each task" },
            { value: "checkout", label: "My checkout, one at a time" },
          ]}
          value={fields.worktree ? "worktree" : "checkout"}
          onChange={(place) => bind("worktree").onChange(place === "worktree")}
        />
      </div>
      <div className="pairs">
        <SelectField label="Permissions" options={permissions} {...bind("permissions")} />
        <SelectField
          label="Route plain lines"
          options={[
            { value: "", label: `As the queue says (${queueRoutes ? "on" : "off"})` },
            { value: "true", label: "On" },
            { value: "false", label: "Off" },
          ]}
          value={`${fields.route ?? ""}`}
          onChange={(route) => bind("route").onChange(route ? route === "true" : null)}
        />
      </div>
      <Checkbox checked={fields.sandbox} onChange={bind("sandbox").onChange}>
        <span>
          In a sandbox <span className="muted">· its agents, and the commands that run their code</span>
        </span>
      </Checkbox>
      <AllowedAccounts {...bind("accounts")} />
      <TextField
        label="Set-up command"
        placeholder="For example: npm ci"
        hint="Runs in each new worktree before the agent starts."
        {...command}
        {...bind("setup")}
      />
      <WorktreeFields value={fields} onChange={(change) => setChanges({ ...changes, ...change })} />
      <TextField
        label="Check command"
        placeholder="For example: npm test"
        hint={`Runs when the agent has finished, and a failure goes back to it. It runs the agent's code ${fields.sandbox ? "in the sandbox" : "as you, without asking and outside any sandbox"}.`}
        {...command}
        {...bind("check")}
      />
      <LandingFields
        project={project}
        value={fields}
        onChange={(change) => setChanges({ ...changes, ...change })}
      />
      <Checkbox checked={fields.agentsFinish} onChange={bind("agentsFinish").onChange}>
        <span>
          Agents may finish the tasks that they take{" "}
          <span className="muted">· otherwise they hand them in for review</span>
        </span>
      </Checkbox>
      <ErrorText error={save.error} />
      <div className="row">
        <Button
          type="submit"
          variant={changes === untouched ? "plain" : "primary"}
          isDisabled={changes === untouched}
          isPending={save.isPending}
        >
          Save
        </Button>
        {changes !== untouched && (
          <Button variant="quiet" onPress={() => setChanges(undefined)}>
            Undo my changes
          </Button>
        )}
      </div>
    </Form>
  );
}
