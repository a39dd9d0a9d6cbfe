import { useLive } from "@/api/live";
import type { Project } from "@/api/types";
import { AgentField } from "@/parts/agent-field";
import { BranchField } from "@/parts/branch-field";
import { priorities } from "@/parts/priorities";
import { Checkbox, SelectField, TextField } from "@/ui/field";
import { AllowedAccounts } from "./allowed-accounts";
import { LandingFields } from "./landing-fields";
import { useProjectFields } from "./project-fields";
import { WorktreeFields } from "./worktree-fields";

const permissions = [
  { value: "", label: "As set for each agent" },
  { value: "ask", label: "Ask before edits and commands" },
  { value: "edits", label: "Edit freely, ask before commands" },
  { value: "own", label: "As when I run the agent myself" },
] as const;

export function ProjectSettings({ project }: { project: Project }) {
  const form = useProjectFields(project);
  const { id, fields, choose, choice, text } = form;
  const queueRoutes = useLive((state) => state.queue?.route);

  return (
    <section id={id} className="stack" aria-label={`Settings of ${project.name}`}>
      <header>
        <h2 className="sentence">{project.name}</h2>
        <p className="sentence mono muted">
          {project.path ?? "It has no repository on this machine."}
          {project.folder && `, in its folder ${project.folder}`}
        </p>
      </header>
      <div className="pairs">
        <AgentField label="Default agent" none="Automatic" {...choice("agent")} />
        <SelectField label="Default priority" options={priorities} {...choice("priority")} />
        <BranchField
          label="Base branch"
          project={project.slug}
          placeholder="The repository's default"
          {...text("base")}
        />
        <SelectField
          label="Agents work in"
          options={[
            { value: "worktree", label: "A worktree for each task" },
            { value: "checkout", label: "My checkout, one at a time" },
          ]}
          value={fields.worktree ? "worktree" : "checkout"}
          onChange={(place) => choice("worktree").onChange(place === "worktree")}
        />
      </div>
      <div className="pairs">
        <SelectField label="Permissions" options={permissions} {...choice("permissions")} />
        <SelectField
          label="Route plain lines"
          options={[
            { value: "", label: `As the queue says (${queueRoutes ? "on" : "off"})` },
            { value: "true", label: "On" },
            { value: "false", label: "Off" },
          ]}
          value={`${fields.route ?? ""}`}
          onChange={(route) => choice("route").onChange(route ? route === "true" : null)}
        />
      </div>
      <Checkbox checked={fields.sandbox} onChange={choice("sandbox").onChange}>
        <span>
          In a sandbox <span className="muted">· its agents, and the commands that run their code</span>
        </span>
      </Checkbox>
      <AllowedAccounts {...choice("accounts")} />
      <TextField
        label="Set-up command"
        placeholder="For example: npm ci"
        className="mono"
        {...text("setup", "Runs in each new worktree before the agent starts.")}
      />
      <WorktreeFields {...form} />
      <TextField
        label="Check command"
        placeholder="For example: npm test"
        className="mono"
        {...text(
          "check",
          `Runs when the agent has finished, and a failure goes back to it. It runs the agent's code ${fields.sandbox ? "in the sandbox" : "as you, without asking and outside any sandbox"}.`,
        )}
      />
      <LandingFields project={project} value={fields} onChange={choose} />
      <Checkbox checked={fields.agentsFinish} onChange={choice("agentsFinish").onChange}>
        <span>
          Agents may finish the tasks that they take{" "}
          <span className="muted">· otherwise they hand them in for review</span>
        </span>
      </Checkbox>
    </section>
  );
}
