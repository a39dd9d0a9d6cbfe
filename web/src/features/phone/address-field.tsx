import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { SelectField, TextField, verbatim } from "@/ui/field";
import { Form } from "@/ui/form";

const networks = { local: "local network", tailnet: "tailnet" };
const another = "another";

interface Props {
  offered: Schemas["NetworkAddress"][];
  /** Empty leaves it to the daemon. */
  value: string;
  onChange: (value: string) => void;
  /** Present while access is on, when a choice takes effect at once. */
  onMove?: (to: string) => void;
}

export function AddressField({ offered, value, onChange, onMove }: Props) {
  const [wantsToType, setWantsToType] = useState(false);
  const isTyped = wantsToType || (!!value && offered.every(({ address }) => address !== value));
  function choose(choice: string) {
    setWantsToType(choice === another);
    onChange(choice === another ? "" : choice);
    if (choice !== another) onMove?.(choice);
  }
  return (
    <Form onSubmit={() => onMove?.(value)}>
      <SelectField
        label="Address"
        hint="At another address, devices have to be paired again."
        value={isTyped ? another : value}
        options={[
          { value: "", label: "The last one, or else the usual one" },
          ...offered.map(({ address, network }) => ({
            value: address,
            label: `${address} (${networks[network]})`,
          })),
          { value: another, label: "A name or another address…" },
        ]}
        onChange={choose}
      />
      {isTyped && (
        <div className="phone-name row">
          <TextField
            label="Name or address"
            {...verbatim}
            placeholder="laptop.tailnet.ts.net"
            value={value}
            onChange={(typed) => {
              setWantsToType(true);
              onChange(typed);
            }}
          />
          {onMove && <Button type="submit">Use it</Button>}
        </div>
      )}
    </Form>
  );
}
