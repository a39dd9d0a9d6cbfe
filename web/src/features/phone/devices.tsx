import { useMutation } from "@tanstack/react-query";
import { Ban } from "lucide-react";
import { useState } from "react";
import { useOnTheirWay } from "@/api/on-their-way";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { Switch } from "@/ui/switch";
import { Ago } from "@/ui/time";
import { toastError } from "@/ui/toast";
import { changeGrant, revoke } from "./calls";
import { grants } from "./grants";

type Device = Schemas["Device"];

export function Devices({ devices }: { devices: Device[] }) {
  const [doomed, setDoomed] = useState<Device>();
  return (
    <section className="stack" aria-label="Devices">
      <h2>Devices</h2>
      {devices.length === 0 ? (
        <p className="muted">None is paired. Turn access on, and pair one.</p>
      ) : (
        <ul className="rows plain-list">
          {devices.map((device) => (
            <DeviceRow key={device.name} device={device} onRevoke={() => setDoomed(device)} />
          ))}
        </ul>
      )}
      {doomed && (
        <ConfirmRemoval
          what={doomed.name}
          verb={["Revoke", "Revoked"]}
          remove={() => revoke(doomed.name)}
          onClose={() => setDoomed(undefined)}
        >
          The {doomed.kind} at {doomed.address} is signed out at once, and would have to be paired again.
        </ConfirmRemoval>
      )}
    </section>
  );
}

function DeviceRow({ device, onRevoke }: { device: Device; onRevoke: () => void }) {
  const { name, kind, address, paired } = device;
  const { mutateAsync: send } = useMutation({
    mutationFn: (grant: Schemas["Grant"]) => changeGrant(name, grant),
    scope: { id: `grant ${name}` },
  });
  const [onTheirWay, show] = useOnTheirWay<Schemas["Grant"]>();
  const grant = onTheirWay.at(-1) ?? device.grant;
  const change = (to: Schemas["Grant"]) => show(to, send(to)).catch(toastError);
  useCommands([{ title: `Revoke ${name}`, icon: Ban, run: onRevoke }]);
  return (
    <li className="phone-device row wrap" aria-label={`${kind} at ${address}`}>
      <div>
        <h3>
          {kind} at {address}
        </h3>
        <p className="small muted">
          {name} · paired <Ago at={paired} />
        </p>
      </div>
      {grants.map(({ key, name }) => (
        <Switch key={key} isOn={!!grant[key]} onChange={(isOn) => change({ ...grant, [key]: isOn })}>
          {name}
        </Switch>
      ))}
      <Button onPress={onRevoke}>Revoke</Button>
    </li>
  );
}
