import "./agents.css";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { RotateCw, UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { useMay } from "@/api/may";
import { useProbedAgents } from "@/api/queries";
import type { SessionPreset } from "@/api/types";
import { ConfirmErrand, Errand } from "@/parts/errand";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText } from "@/ui/error-text";
import { AgentRow, MissingAgent } from "./agent-row";
import { LocalModels, useLocalModels } from "./local-models";
import type { View } from "./view";

interface Props {
  terminal: (session: string) => ReactNode;
  newSession: (preset: SessionPreset, onClose: () => Promise<void>) => ReactNode;
}

export function Agents({ terminal, newSession }: Props) {
  const { project, dialog, agent: name, server, model, session } = useSearch({ from: "/agents" });
  const navigate = useNavigate();
  const show = (view: View) =>
    navigate({ to: "/agents", search: { project, session, ...view }, replace: true });
  const close = () => show({});

  const may = useMay();
  const agents = useProbedAgents("always");
  const servers = useLocalModels();
  const { present, missing = [], isProbed } = agents;
  const isLooking = agents.isFetching || servers.isFetching;
  const lookAgain = () => Promise.all([agents.refetch(), servers.refetch()]);
  useCommands([{ title: "Look for agents again", icon: RotateCw, run: lookAgain }]);

  const chosen = [...(present ?? []), ...missing].find((agent) => agent.name === name);
  const serving = servers.data?.find((it) => it.server === server);
  const local = serving && model ? { server: serving.server, model } : undefined;

  return (
    <div className="page wide-page">
      <header className="row">
        <h1 className="grow">Agents</h1>
        <Button variant="quiet" icon={RotateCw} isPending={isLooking} onPress={lookAgain}>
          {isLooking ? "Looking…" : "Look again"}
        </Button>
        <Link className="button" to="/accounts" search={{ project }}>
          <UsersRound />
          Accounts
        </Link>
      </header>
      {session && (
        <Errand
          key={session}
          id={session}
          onEnd={agents.refetch}
          onClose={() => show({ session: undefined })}
        >
          {terminal(session)}
        </Errand>
      )}
      <ErrorText error={agents.error} />
      {present && (
        <section className="stack" aria-label="Installed">
          <h2>Installed</h2>
          {present.length === 0 ? (
            <p className="panel muted">
              No agent is installed. Install one of those below, then sign in to it.
            </p>
          ) : (
            <ul className="rows plain-list">
              {present.map((agent) => (
                <AgentRow
                  key={agent.name}
                  agent={agent}
                  isAsking={!isProbed && agents.isFetching}
                  show={show}
                />
              ))}
            </ul>
          )}
        </section>
      )}
      {may("admin") && (
        <p className="muted">
          Settings has the{" "}
          <Link className="link" to="/settings" search={{ project, section: "ground_rules" }}>
            ground rules
          </Link>{" "}
          that they are all given, and{" "}
          <Link className="link" to="/settings" search={{ project, section: "agents" }}>
            how each is started
          </Link>
          .
        </p>
      )}
      {missing.length > 0 && (
        <section className="stack" aria-label="Not installed">
          <h2>Not installed</h2>
          <ul className="missing-agents plain-list">
            {missing.map((agent) => (
              <MissingAgent key={agent.name} agent={agent} show={show} />
            ))}
          </ul>
        </section>
      )}
      <LocalModels servers={servers} present={present ?? []} show={show} />
      {may("sessions:control") && chosen && (dialog === "install" || dialog === "sign-in") && (
        <ConfirmErrand
          agent={chosen}
          errand={dialog}
          onStarted={(session) => show({ session })}
          onClose={close}
        />
      )}
      {may("sessions:control") &&
        dialog === "open" &&
        name &&
        (local || !server) &&
        newSession({ agent: name, local }, close)}
    </div>
  );
}
