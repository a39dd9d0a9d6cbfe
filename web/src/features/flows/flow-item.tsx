// What the inbox shows of a flow that needs a person.

import "./flows.css";
import { Link } from "@tanstack/react-router";
import { Check, Play } from "lucide-react";
import { useState } from "react";
import { useMay } from "@/api/may";
import type { Flow } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Sentence } from "@/ui/error-text";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { changeFlow, useRun } from "./calls";
import { RunDetails } from "./runs";

export default function FlowItem({ flow: { name, trouble, held, problems } }: { flow: Flow }) {
  const project = useScope();
  const run = useRun(trouble?.run).data;
  const [chosen, choose] = useState<{ step?: string }>();
  const failed = Object.entries(run?.steps ?? {}).findLast(
    ([, { state }]) => state === "failed" || state === "unknown",
  );
  const may = useMay();
  const dismiss = may("flows:run") &&
    problems.length === 0 && {
      ...shortcuts.Inbox.dismiss,
      icon: Check,
      run: () => changeFlow(name, { dismiss: true }).catch(toastError),
    };
  useCommands([dismiss]);
  return (
    <div className="page">
      <header>
        <h1>The flow {name}</h1>
        <p>
          <Sentence text={trouble?.text ?? ""} />
        </p>
      </header>
      <div className="row wrap">
        {dismiss && (
          <Button variant="primary" keys={dismiss.keys} onPress={dismiss.run}>
            Dismiss
          </Button>
        )}
        {held && may("admin") && (
          <Button icon={Play} onPress={() => changeFlow(name, { enabled: true }).catch(toastError)}>
            Switch it on again
          </Button>
        )}
        <Link className="button" to="/flows/$name" params={{ name }} search={{ project, run: run?.id }}>
          Open the flow
        </Link>
      </div>
      <div className="stack">
        {run && (
          <RunDetails
            run={run}
            selected={chosen ? chosen.step : failed?.[0]}
            onSelect={(step) => choose({ step })}
          />
        )}
      </div>
    </div>
  );
}
