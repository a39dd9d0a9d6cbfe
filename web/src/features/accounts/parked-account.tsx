import "./accounts.css";
import { Link } from "@tanstack/react-router";
import { LogIn, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMay } from "@/api/may";
import type { Account } from "@/api/types";
import { troubleLooks, useAgent } from "@/parts/accounts";
import { Errand } from "@/parts/errand";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { Sentence } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { shortcuts } from "@/ui/shortcuts";
import { resume } from "./calls";
import { SignIn } from "./sign-in";

interface Props {
  account: Account;
  terminal: (session: string) => ReactNode;
}

/** An account that needs a person, as the inbox shows it. */
export function ParkedAccount({ account, terminal }: Props) {
  const project = useScope();
  const [isAsking, setAsking] = useState(false);
  const [session, setSession] = useState<string>();
  const { parked, label } = account;
  const may = useMay();
  const signIn = !!useAgent(account.agent)?.signIn &&
    may("sessions:control") && {
      title: "Sign in",
      icon: LogIn,
      run: () => setAsking(true),
    };
  const tryNow = may("tasks:control") && {
    title: "Try now",
    icon: Play,
    keys: shortcuts.Inbox.tryNow.keys,
    run: () => resume(account),
  };
  useCommands([signIn, tryNow]);
  if (!parked) return null;
  const { icon: Icon, tone } = troubleLooks[parked.trouble];

  return (
    <article className="parked-account stack" aria-label={label}>
      <header>
        <p className="small muted">Account</p>
        <h1 className="sentence">{label}</h1>
      </header>
      <p className={`account-trouble ${tone}`}>
        <Icon />
        <Sentence text={parked.reason} />
      </p>
      <Output label="What its CLI said" text={parked.words} from="start" />
      <div className="row wrap">
        {signIn && (
          <Button
            variant={parked.trouble === "signed_out" ? "primary" : "plain"}
            icon={LogIn}
            onPress={signIn.run}
          >
            {signIn.title}
          </Button>
        )}
        {tryNow && (
          <DecisionButton icon={Play} keys={tryNow.keys} onPress={tryNow.run}>
            {tryNow.title}
          </DecisionButton>
        )}
        <Link className="button quiet" to="/accounts" search={{ project }}>
          All accounts
        </Link>
      </div>
      {session && (
        <Errand key={session} id={session} onClose={() => setSession(undefined)}>
          {terminal(session)}
        </Errand>
      )}
      {isAsking && (
        <SignIn
          account={account}
          onStarted={(id) => {
            setSession(id);
            setAsking(false);
          }}
          onClose={() => setAsking(false)}
        />
      )}
    </article>
  );
}
