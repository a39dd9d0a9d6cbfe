import { Check, CircleAlert, CircleHelp, Download, LoaderCircle, LogIn, Play } from "lucide-react";
import { useMay } from "@/api/may";
import type { AgentStatus, Schemas } from "@/api/types";
import { versionOf } from "@/parts/accounts";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ProblemText, Sentence } from "@/ui/error-text";
import { Extras } from "./extras";
import type { Show } from "./view";

const drivers: Record<Schemas["Driver"], string> = {
  hooks: "Runs in its own terminal, and reports its state through hooks.",
  acp: "Reports its state over the Agent Client Protocol, and shows as a conversation.",
  screen: "Runs in its own terminal. Its state is read from its screen and exit code, so it is less certain.",
};

const abilities: Record<Schemas["Ability"], string> = {
  approvals: "Approvals in the inbox",
  timeline: "Timeline",
  resume: "Resumes conversations",
  plan: "Plans first",
  deny_tools: "Tools can be denied",
  usage: "Reports usage",
  own_terminal: "Opens in its own terminal too",
  board_tools: "Gets the board's tools",
  connect: "Connects when opened by hand",
};

interface Props {
  agent: AgentStatus;
  show: Show;
}

/** `isAsking`: its version and sign-in are not known yet. */
export function AgentRow({ agent, isAsking, show }: Props & { isAsking: boolean }) {
  const { label, installed, signedIn, problem } = agent;
  const version = versionOf(agent);
  const may = useMay();

  return (
    <li className="agent stack" aria-label={label}>
      <div className="row wrap">
        <div className="agent-name row wrap">
          <h3 className="sentence">{label}</h3>
          {version && <span className="small muted sentence">{version}</span>}
          {installed && <SignedIn signedIn={signedIn} isAsking={isAsking} />}
        </div>
        {may("sessions:control") && <Actions agent={agent} show={show} />}
      </div>
      {problem && (
        <div className="small">
          <ProblemText problem={problem} />
        </div>
      )}
      <Abilities agent={agent} />
      {installed && may("admin") && <Extras agent={agent} isAsking={isAsking} />}
    </li>
  );
}

export function MissingAgent({ agent, show }: Props) {
  const { label, problem } = agent;
  const may = useMay();

  return (
    <li className="panel row" aria-label={label}>
      <details className="fold grow">
        <summary className="sentence">{label}</summary>
        <div className="agent stack">
          {problem && <Sentence text={`${problem.error} ${problem.hint ?? ""}`} />}
          <Abilities agent={agent} />
        </div>
      </details>
      {may("sessions:control") && <Actions agent={agent} show={show} />}
    </li>
  );
}

function SignedIn({ signedIn, isAsking }: { signedIn: AgentStatus["signedIn"]; isAsking: boolean }) {
  const [Icon, tone, text] = isAsking
    ? [LoaderCircle, "muted", "Asking it…"]
    : signedIn == null
      ? [CircleHelp, "muted", "Cannot tell if it is signed in"]
      : signedIn
        ? [Check, "good", "Signed in"]
        : [CircleAlert, "bad", "Signed out"];
  return (
    <span className={`agent-state row small ${tone}`}>
      <Icon />
      {text}
    </span>
  );
}

function Abilities({ agent }: { agent: AgentStatus }) {
  return (
    <>
      <p className="small muted">{drivers[agent.driver]}</p>
      {agent.abilities.length > 0 && (
        <ul className="agent-abilities plain-list row wrap" aria-label="Abilities">
          {agent.abilities.map((ability) => (
            <li key={ability} className="chip">
              {abilities[ability]}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Actions({ agent: { name, label, installed, install, signIn, signedIn }, show }: Props) {
  const actions = [
    !installed &&
      !!install && { dialog: "install" as const, face: "Install", title: `Install ${label}`, icon: Download },
    installed &&
      !!signIn &&
      !signedIn && { dialog: "sign-in" as const, face: "Sign in", title: `Sign in to ${label}`, icon: LogIn },
    installed && { dialog: "open" as const, face: "Open", title: `Open ${label}`, icon: Play },
  ]
    .filter((action) => !!action)
    .map((action) => ({ ...action, run: () => show({ dialog: action.dialog, agent: name }) }));
  useCommands(actions);
  return actions.map(({ face, title, icon, run }) => (
    <Button key={face} variant={installed ? "plain" : "quiet"} icon={icon} aria-label={title} onPress={run}>
      {face}
    </Button>
  ));
}
