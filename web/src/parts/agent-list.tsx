import { Check, CircleAlert, Minus, RotateCw } from "lucide-react";
import { useAgents } from "@/api/queries";
import type { AgentStatus } from "@/api/types";
import { Button } from "@/ui/button";
import { ErrorText, Sentence } from "@/ui/error-text";

/** Which agents can take a task, and what the others lack. */
export function AgentList() {
  const { data, error, isFetching, refetch } = useAgents();
  const installed = data?.filter((agent) => agent.installed) ?? [];
  const missing = data?.filter((agent) => !agent.installed) ?? [];
  return (
    <section className="stack" aria-label="Agents">
      <header className="row">
        <h2 className="grow">Agents on this machine</h2>
        <Button variant="quiet" icon={RotateCw} isPending={isFetching} onPress={() => refetch()}>
          {isFetching ? "Looking…" : "Look again"}
        </Button>
      </header>
      <ErrorText error={error} />
      {data && (
        <div className="panel stack">
          {installed.length === 0 && <p>No agent is installed. Install one of these, then look again.</p>}
          {installed.map((agent) => (
            <Agent key={agent.name} agent={agent} />
          ))}
          {missing.length > 0 && (
            <details className="fold" open={installed.length === 0}>
              <summary className="muted">
                Not installed: {missing.map(({ label }) => label).join(", ")}
              </summary>
              <div className="stack">
                {missing.map((agent) => (
                  <Agent key={agent.name} agent={agent} />
                ))}
              </div>
            </details>
          )}
        </div>
      )}
    </section>
  );
}

function Agent({ agent: { label, installed, version, problem } }: { agent: AgentStatus }) {
  const ready = installed && !problem;
  return (
    <div>
      <p className="row">
        {ready ? (
          <Check className="good" />
        ) : installed ? (
          <CircleAlert className="bad" />
        ) : (
          <Minus className="muted" />
        )}
        <span>{label}</span>
        <span className="grow truncate small muted">{version}</span>
        {ready && <span className="small good">Ready</span>}
      </p>
      {problem && (
        <p className="small muted">
          <Sentence text={`${problem.error} ${problem.hint ?? ""}`} />
        </p>
      )}
    </div>
  );
}
