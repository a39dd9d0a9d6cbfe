import { useMutation } from "@tanstack/react-query";
import { QrCode, RefreshCw } from "lucide-react";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { ErrorText } from "@/ui/error-text";
import { Checkbox } from "@/ui/field";
import { count } from "@/ui/format";
import { offerPairing } from "./calls";
import { grants } from "./grants";
import { Offer } from "./offer";

export function Pairing({ devices }: { devices: Schemas["Device"][] }) {
  const [grant, setGrant] = useState({ terminals: false, merging: false });
  const [offer, setOffer] = useState<{ pairing: Schemas["Pairing"]; before: string[] }>();
  const [isConfirming, setConfirming] = useState(false);
  async function make(body: Schemas["NewPairing"]) {
    setOffer({ pairing: await offerPairing(body), before: devices.map(({ name }) => name) });
  }
  // In order, since each code ends the one before.
  const call = useMutation({ mutationFn: make, scope: { id: "pairing" } });

  if (offer && devices.some(({ name }) => !offer.before.includes(name))) setOffer(undefined);
  useEffect(() => {
    if (!offer) return;
    const timer = setTimeout(() => setOffer(undefined), Date.parse(offer.pairing.expires) - Date.now());
    return () => clearTimeout(timer);
  }, [offer]);

  function change(next: typeof grant) {
    setGrant(next);
    // The code on show must grant what is ticked.
    if (offer || call.isPending) call.mutate({ grant: next });
  }
  const pair = { title: "Pair a device", icon: QrCode, run: () => call.mutate({ grant }) };
  const renew = devices.length > 0 && { title: "New link", icon: RefreshCw, run: () => setConfirming(true) };
  useCommands([pair, renew]);

  return (
    <section className="stack" aria-label="Pairing">
      <fieldset className="field">
        <legend>A new device may also use</legend>
        {grants.map(({ key, name, about }) => (
          <Checkbox key={key} checked={grant[key]} onChange={(isOn) => change({ ...grant, [key]: isOn })}>
            <span>
              {name}
              <span className="muted">: {about}</span>
            </span>
          </Checkbox>
        ))}
      </fieldset>
      <div className="row wrap">
        <Button variant="primary" icon={pair.icon} isPending={call.isPending} onPress={pair.run}>
          {pair.title}
        </Button>
        {renew && (
          <Button icon={renew.icon} tip="Sign out every device, and pair anew" onPress={renew.run}>
            {renew.title}
          </Button>
        )}
      </div>
      <ErrorText error={call.error} />
      {offer && <Offer pairing={offer.pairing} />}
      {isConfirming && (
        <ConfirmRemoval
          what={count(devices.length, "device")}
          verb={["Sign out", "Signed out"]}
          remove={() => make({ grant, endOthers: true })}
          onClose={() => setConfirming(false)}
        >
          A new link signs out every device that is paired now. Each has to be paired again.
        </ConfirmRemoval>
      )}
    </section>
  );
}
