import { useMutation } from "@tanstack/react-query";
import { Smartphone } from "lucide-react";
import { useState } from "react";
import { useTimeZone } from "@/api/live";
import { useOnTheirWay } from "@/api/on-their-way";
import type { Schemas } from "@/api/types";
import { useCommands } from "@/ui/commands";
import { ErrorText, ProblemText } from "@/ui/error-text";
import { clock } from "@/ui/format";
import { Switch } from "@/ui/switch";
import { AddressField } from "./address-field";
import { turn } from "./calls";
import { HoursField } from "./hours-field";

/** The switch, with where it serves and for how long. */
export function Access({ phone }: { phone: Schemas["PhoneAccess"] }) {
  const { on, url, until, trouble, fingerprint } = phone;
  const timeZone = useTimeZone();
  const [chosen, setChosen] = useState<string>();
  const at = chosen ?? (url ? new URL(url).hostname : "");
  const call = useMutation({ mutationFn: turn, scope: { id: "phone" } });
  const [switches, show] = useOnTheirWay<boolean>();
  const isOn = switches.at(-1) ?? on;
  // A refusal stands below.
  const flip = () =>
    show(!isOn, call.mutateAsync(isOn ? { on: false } : { on: true, at: at.trim() || null })).catch(() => {});
  useCommands([{ title: `Turn phone access ${isOn ? "off" : "on"}`, icon: Smartphone, run: flip }]);

  function move(to: string) {
    // Another address is no reason to stay on for longer.
    const seconds = until ? Math.max(1, Math.round((Date.parse(until) - Date.now()) / 1000)) : 0;
    call.mutate({ on: true, at: to.trim() || null, seconds });
  }

  return (
    <section className="panel stack" aria-label="Access">
      <Switch isOn={isOn} onChange={flip}>
        <b>Phone access</b>
      </Switch>
      <p className="muted sentence" role="status">
        {!on && "Off. Devices stay paired."}
        {url && (
          <>
            On at <code>{url}</code>.{" "}
          </>
        )}
        {on &&
          (until ? `It turns itself off ${clock(until, timeZone)}.` : "It stays on until you turn it off.")}
      </p>
      {trouble && <ProblemText problem={trouble} />}
      <div className="pairs">
        <AddressField
          offered={phone.addresses}
          value={at}
          onChange={setChosen}
          onMove={isOn ? move : undefined}
        />
        <HoursField onChanged={(hours) => isOn && call.mutate({ on: true, seconds: hours * 3600 })} />
      </div>
      <ErrorText error={call.error} />
      {fingerprint && (
        <div>
          <h2 className="small muted">The certificate's SHA-256 fingerprint</h2>
          <p className="phone-fingerprint mono small sentence">{fingerprint}</p>
        </div>
      )}
    </section>
  );
}
