// What the forms that start a session and change one have in common.

import { TextField, verbatim } from "@/ui/field";

export const shell = { value: "shell", label: "Shell" };

export function ArgumentsField(props: { value: string; onChange: (line: string) => void }) {
  return (
    <TextField
      label="Arguments"
      placeholder="None"
      hint="For its agent, at every start. Quote as in a shell."
      className="mono"
      {...verbatim}
      {...props}
    />
  );
}
