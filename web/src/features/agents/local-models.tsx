import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { api, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { AgentStatus } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText, Sentence } from "@/ui/error-text";
import { count } from "@/ui/format";
import type { Show } from "./view";

export function useLocalModels() {
  return useQuery({ queryKey: ["local-models"], queryFn: () => ok(api.GET("/api/local-models")) });
}

const ways = [
  { agent: "chat", face: "Chat", how: "as a chat" },
  { agent: "codex", face: "Codex", how: "with Codex" },
  { agent: "aider", face: "Aider", how: "with Aider" },
];

interface Props {
  servers: ReturnType<typeof useLocalModels>;
  present: AgentStatus[];
  show: Show;
}

export function LocalModels({ servers: { data, error }, present, show }: Props) {
  const isThere = (agent: string) => agent === "chat" || present.some(({ name }) => name === agent);
  const lacking = ways.filter(({ agent }) => !isThere(agent)).map(({ face }) => face);
  return (
    <section className="stack" aria-label="Local models">
      <h2>Local models</h2>
      <ErrorText error={error} />
      {data?.map(({ server, label, url, models, problem }) => (
        <ul key={server} className="rows plain-list" aria-label={label}>
          <li className="agent stack">
            <div className="row wrap">
              <h3>{label}</h3>
              <span className={problem ? "small muted" : "small good"}>
                {problem ? "Not available" : `Running, with ${count(models.length, "model")}`}
              </span>
              {!problem && <span className="small muted sentence">{url}</span>}
            </div>
            {problem && (
              <p className="small muted">
                <Sentence text={`${problem.error} ${problem.hint ?? ""}`} />
              </p>
            )}
            {!problem && models.length === 0 && (
              <p className="small muted">Download a model in {label}, then look again.</p>
            )}
            {models.length > 0 && lacking.length > 0 && (
              <p className="small muted">
                Install {lacking.join(" or ")} to have a model work on your code with it.
              </p>
            )}
          </li>
          {models.map((model) => (
            <Model
              key={model}
              model={model}
              isThere={isThere}
              open={(agent) => show({ dialog: "open", agent, server, model })}
            />
          ))}
        </ul>
      ))}
    </section>
  );
}

interface ModelProps {
  model: string;
  isThere: (agent: string) => boolean;
  open: (agent: string) => void;
}

function Model({ model, isThere, open }: ModelProps) {
  const offered = useMay()("sessions:control") ? ways : [];
  const actions = offered.map((way) => ({
    ...way,
    title: `Open ${model} ${way.how}`,
    icon: Play,
    run: () => open(way.agent),
  }));
  useCommands(actions.filter(({ agent }) => isThere(agent)));
  return (
    <li className="row wrap">
      <span className="agent-name mono sentence">{model}</span>
      {actions.map(({ agent, face, title, run }) => (
        <Button key={agent} aria-label={title} isDisabled={!isThere(agent)} onPress={run}>
          {face}
        </Button>
      ))}
    </li>
  );
}
