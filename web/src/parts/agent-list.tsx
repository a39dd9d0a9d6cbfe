import { Link } from "@tanstack/react-router";
import { Check, CircleAlert } from "lucide-react";
import { useProbedAgents } from "@/api/queries";
import type { AgentStatus } from "@/api/types";
import { ErrorText, Sentence } from "@/ui/error-text";
import { versionOf } from "./accounts";

/** The agents that are installed, in brief. The Agents page has the rest. */
export function AgentList() {
  const { present, error } = useProbedAgents();
  return (
    <section className="stack" aria-label="Agents">
      <header className="row">
        <h2 className="grow">Agents on this machine</h2>
        <Link className="button" to="/agents">
          Install or sign in
        </Link>
      </header>
      <ErrorText error={error} />
      {present && (
        <div className="panel stack">
          {present.length === 0 && <p>No agent is installed yet. You need one to run a task.</p>}
          {present.map((agent) => (
            <Agent key={agent.name} agent={agent} />
          ))}
        </div>
      )}
    </section>
  );
}

function Agent({ agent }: { agent: AgentStatus }) {
  const { label, signedIn, problem } = agent;
  return (
    <div>
      <p className="row">
        {problem ? <CircleAlert className="bad" /> : <Check className="good" />}
        <span>{label}</span>
        <span className="grow truncate small muted">{versionOf(agent)}</span>
        {!problem && <span className="small good">{signedIn ? "Ready" : "Installed"}</span>}
      </p>
      {problem && (
        <p className="small muted">
          <Sentence text={`${problem.error} ${problem.hint ?? ""}`} />
        </p>
      )}
    </div>
  );
}
