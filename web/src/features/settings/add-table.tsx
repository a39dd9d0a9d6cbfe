import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { Setting } from "@/api/types";
import { changeSettings, useSettings } from "@/parts/settings-calls";
import { Button } from "@/ui/button";
import { TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { valueIn } from "./setting-text";

const number = { type: "number", whole: false, least: 0 } as const;

/** The tables that no other page adds to, each with the keys that one needs. */
const tables = {
  agents: {
    title: "Add an agent",
    fields: [
      { key: "command", label: "Command", example: "my-agent -- {prompt}", kind: { type: "arguments" } },
    ],
  },
  "prices.models": {
    title: "Add a model's price",
    fields: [
      { key: "input", label: "Dollars for a million input tokens", example: "3", kind: number },
      { key: "output", label: "Dollars for a million output tokens", example: "15", kind: number },
    ],
  },
} satisfies Record<
  string,
  { title: string; fields: { key: string; label: string; example: string; kind: Setting["kind"] }[] }
>;

export function AddTable({ table }: { table: keyof typeof tables }) {
  const { title, fields } = tables[table];
  const settings = useSettings().data;
  const [typed, setTyped] = useState<Record<string, string>>();
  const add = useMutation({
    async mutationFn() {
      const name = typed?.name?.trim() ?? "";
      if (settings?.some(({ key, owner }) => key.startsWith(`${table}.`) && owner?.name === name))
        throw new Error(`\`${name}\` is already in the list. Open it there.`);
      const values = fields.map(({ key, kind }) => [
        `${table}.${JSON.stringify(name)}.${key}`,
        valueIn(kind, typed?.[key] ?? ""),
      ]);
      await changeSettings(Object.fromEntries(values));
    },
    onSuccess: () => setTyped(undefined),
  });
  const bind = (key: string) => ({
    ...verbatim,
    required: true,
    pattern: ".*\\S.*",
    value: typed?.[key] ?? "",
    onChange: (text: string) => setTyped({ ...typed, [key]: text }),
  });
  return (
    <div>
      <Button icon={Plus} onPress={() => setTyped({})}>
        {title}
      </Button>
      {typed && (
        <FormDialog title={title} action="Add" call={add} onClose={() => setTyped(undefined)}>
          <TextField label="Name" autoFocus {...bind("name")} />
          {fields.map(({ key, label, example }) => (
            <TextField key={key} label={label} placeholder={`For example: ${example}`} {...bind(key)} />
          ))}
        </FormDialog>
      )}
    </div>
  );
}
