// Installing an agent or signing in to it: first the command, then the terminal in which it runs.

import "./errand.css";
import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { api, ok } from "@/api/client";
import type { AgentStatus } from "@/api/types";
import { Button } from "@/ui/button";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { useAnySession } from "./any-session";

interface ConfirmProps {
  agent: AgentStatus;
  errand: "install" | "sign-in";
  onStarted: (session: string) => void;
  onClose: () => void;
}

export function ConfirmErrand({
  agent: { name, label, install, signIn },
  errand,
  onStarted,
  onClose,
}: ConfirmProps) {
  const [title, command] =
    errand === "install" ? [`Install ${label}`, install] : [`Sign in to ${label}`, signIn];
  const start = useMutation({
    mutationFn: () => ok(api.POST(`/api/agents/{name}/${errand}`, { params: { path: { name } } })),
    onSuccess: ({ id }) => onStarted(id),
  });
  const hasSettled = useHasSettled(title);
  if (!command) return null;
  return (
    <Dialog title={title} onClose={onClose}>
      <p>This runs as you, in a terminal that you can watch and type in.</p>
      <Output label="Command" text={command} from="start" />
      <ErrorText error={start.error} />
      <DialogButtons>
        <Button onPress={onClose}>Cancel</Button>
        <DecisionButton
          autoFocus
          variant="primary"
          isPending={!hasSettled || start.isPending}
          onPress={() => start.mutate()}
        >
          Run it
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}

interface Props {
  id: string;
  onEnd?: () => void;
  onClose: () => void;
  /** Its terminal. */
  children: ReactNode;
}

export function Errand({ id, onEnd, onClose, children }: Props) {
  const { session } = useAnySession(id);
  const hasEnded = session?.state === "exited";
  const tell = useEffectEvent(() => onEnd?.());
  useEffect(() => {
    if (hasEnded) tell();
  }, [hasEnded]);
  if (!session) return null;
  return (
    <section ref={bringIntoView} className="errand stack" aria-label={session.title}>
      <header className="row">
        <div className="grow">
          <h2>{session.title}</h2>
          <p className={session.failed ? "bad" : "muted"} role="status">
            <Sentence text={session.reason} />
          </p>
        </div>
        <Button
          variant="quiet"
          icon={X}
          tip={hasEnded ? "Close" : "Close. It carries on under Sessions."}
          onPress={onClose}
        />
      </header>
      {children}
    </section>
  );
}

function bringIntoView(section: HTMLElement | null) {
  section?.scrollIntoView({ block: "nearest" });
}
