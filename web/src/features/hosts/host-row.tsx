import { useMutation } from "@tanstack/react-query";
import { Download, Pencil, Trash2 } from "lucide-react";
import { useEffect } from "react";
import { useMay } from "@/api/may";
import type { Host } from "@/api/types";
import { atATime } from "@/parts/limits";
import { RowActions } from "@/parts/list-page";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText, ProblemText } from "@/ui/error-text";
import { Elapsed } from "@/ui/time";
import { collect } from "./calls";
import { Collected } from "./collected";

export function HostRow({ host, onOpen }: { host: Host; onOpen: (dialog: "form" | "remove") => void }) {
  const { name, target, port, parallel, overflow, agents, linked, trouble, since } = host;
  const mayCollect = useMay()("tasks:control");
  const { mutate, reset, data, error, isPending } = useMutation({ mutationFn: () => collect(name) });
  // A refusal is stale once the link is back.
  const isStale = linked && !!error && "kind" in error && error.kind === "unavailable";
  useEffect(() => {
    if (isStale) reset();
  }, [isStale, reset]);
  useCommands([mayCollect && { title: `Collect from ${name}`, icon: Download, run: () => mutate() }]);
  const [tone, standing] = linked
    ? ["good", "Linked"]
    : trouble
      ? ["bad", "Unreachable"]
      : ["muted", "Linking"];
  const facts = [
    port ? `${target}, port ${port}` : target,
    atATime(parallel),
    overflow && "takes the overflow",
    agents.length > 0 ? `Agents: ${agents.join(", ")}` : linked && "No agents",
  ];

  return (
    <li className="host-row stack" aria-label={name}>
      <header className="row wrap">
        <div>
          <div className="row">
            <h2 className="truncate">{name}</h2>
            <span className={`dot ${tone}`} />
            <p className={`small fixed ${tone}`}>
              {standing} for <Elapsed since={since} />
            </p>
          </div>
          <p className="small muted sentence">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        {mayCollect && (
          <Button icon={Download} isPending={isPending} onPress={() => mutate()}>
            Collect now
          </Button>
        )}
        <RowActions
          actions={[
            { title: `Edit ${name}`, icon: Pencil, run: () => onOpen("form") },
            { title: `Remove ${name}`, icon: Trash2, run: () => onOpen("remove") },
          ]}
        />
      </header>
      {/* The refusal is that same trouble, and newer. */}
      {error ? (
        <ErrorText error={error} />
      ) : (
        trouble && (
          <div>
            <ProblemText problem={trouble} />
          </div>
        )
      )}
      {data && !trouble && <Collected tasks={data} />}
    </li>
  );
}
