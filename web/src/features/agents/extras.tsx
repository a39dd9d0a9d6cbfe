// What agentboard can put into an agent's own settings, and take out again.

import { useMutation } from "@tanstack/react-query";
import { Check, GraduationCap, type LucideIcon, Plug } from "lucide-react";
import { api, ok } from "@/api/client";
import { queryClient } from "@/api/queries";
import type { AgentStatus } from "@/api/types";
import { useCommands } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { ErrorText } from "@/ui/error-text";

export function Extras({ agent, isAsking }: { agent: AgentStatus; isAsking: boolean }) {
  const { label, connected, skills } = agent;
  return (
    <>
      {agent.abilities.includes("connect") && (
        <Extra
          agent={agent}
          field="connected"
          icon={Plug}
          isAsking={isAsking}
          about={
            connected
              ? "It has the board's MCP server when you open it by hand."
              : "Give it the board's MCP server when you open it by hand."
          }
          verb={connected ? "Disconnect" : "Connect"}
          title={`${connected ? "Disconnect" : "Connect"} ${label}`}
        />
      )}
      {skills != null && (
        <Extra
          agent={agent}
          field="skills"
          icon={GraduationCap}
          isAsking={isAsking}
          about={`${skills ? "It has skills" : "Skills"} for saving context, working a task and handing off.`}
          verb={skills ? "Remove skills" : "Install skills"}
          title={`${skills ? "Remove skills from" : "Install skills in"} ${label}`}
        />
      )}
    </>
  );
}

interface Props {
  agent: AgentStatus;
  field: "connected" | "skills";
  icon: LucideIcon;
  isAsking: boolean;
  about: string;
  verb: string;
  title: string;
}

function Extra({ agent, field, icon: Icon, isAsking, about, verb, title }: Props) {
  const { name } = agent;
  const toggle = useMutation({
    async mutationFn() {
      const changed = await ok(
        api.PATCH("/api/agents/{name}", { params: { path: { name } }, body: { [field]: !agent[field] } }),
      );
      queryClient.setQueriesData<AgentStatus[]>({ queryKey: ["agents"] }, (agents) =>
        agents?.map((other) => (other.name === name ? { ...other, [field]: changed[field] } : other)),
      );
      // A probe that is under way has read the old state.
      if (queryClient.isFetching({ queryKey: ["agents"] }))
        void queryClient.invalidateQueries({ queryKey: ["agents"] });
    },
  });
  const isBusy = isAsking || toggle.isPending;
  const run = () => isBusy || toggle.mutate();
  useCommands([{ title, icon: Icon, run }]);
  return (
    <>
      <div className="row">
        {agent[field] ? <Check className="good" /> : <Icon className="muted" />}
        <p className="grow small muted">{about}</p>
        <DecisionButton aria-label={title} isPending={isBusy} onPress={run}>
          {verb}
        </DecisionButton>
      </div>
      <ErrorText error={toggle.error} />
    </>
  );
}
