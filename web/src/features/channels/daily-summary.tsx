import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useState } from "react";
import { api, ofName } from "@/api/client";
import { useLive } from "@/api/live";
import { useOnTheirWay } from "@/api/on-their-way";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, Input } from "@/ui/field";
import { toast } from "@/ui/toast";
import { eventsOf } from "./services";

const name = "daily-summary";

export function DailySummary() {
  const flow = useLive(({ flows }) => flows.find((it) => it.name === name));
  const takers = useLive(({ channels }) => channels).filter(({ settings }) =>
    eventsOf(settings).includes("summary"),
  );
  const saved = Object.values(flow?.definition?.triggers ?? {}).find(({ kind }) => kind === "daily")?.at;
  const [typed, setTyped] = useState<string>();
  const at = typed ?? saved?.padStart(5, "0") ?? "18:00";
  const setTime = (at: string | null) => api.PUT("/api/daily-summary", { body: { at } });
  const change = useMutation({ mutationFn: setTime, scope: { id: name } });
  const [switches, show] = useOnTheirWay<boolean>();
  const isOn = switches.at(-1) ?? (!!saved && flow?.definition?.enabled !== false);
  // A refusal stands below.
  const flip = (on: boolean) => show(on, change.mutateAsync(on ? at : null)).catch(() => {});
  const test = useMutation({
    scope: { id: name },
    async mutationFn() {
      if (!flow && !isOn) await setTime(null);
      await api.POST("/api/flows/{name}/runs", { params: ofName(name), body: {} });
    },
    onSuccess: () => toast("A summary is on its way."),
  });
  return (
    <section className="stack" aria-label="Daily summary">
      <h2>Daily summary</h2>
      <div className="row wrap">
        <Checkbox checked={isOn} onChange={flip}>
          Send it each day at
        </Checkbox>
        <span>
          <Input
            type="time"
            aria-label="Time"
            value={at}
            onChange={setTyped}
            onBlur={() => isOn && typed && change.mutate(typed)}
            onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
          />
        </span>
        <Button icon={Send} isPending={test.isPending} onPress={() => test.mutate()}>
          Send test
        </Button>
      </div>
      <p className="small muted">
        What was done and what is pending goes to{" "}
        {takers.map((it) => it.name).join(", ") || "the inbox, until a channel takes it"}.
      </p>
      <ErrorText error={change.error ?? test.error} />
    </section>
  );
}
