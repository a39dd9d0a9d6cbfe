import { useState } from "react";
import { useLive, useProjects } from "@/api/live";
import type { Schemas } from "@/api/types";
import { useAgentChoices } from "@/parts/accounts";
import { useConductors, useSecrets } from "@/parts/automations";
import { Ticks } from "@/parts/ticks";
import { capitalised } from "@/ui/error-text";
import { Checkbox, SelectField, TextField, verbatim } from "@/ui/field";
import { commaSeparated } from "@/ui/format";
import { TextAreaField } from "@/ui/text-area";
import { Problems } from "./explanation";
import type { FieldSpec, Named } from "./kinds";

type Options = { value: string; label: string }[];

interface Props {
  specs: FieldSpec[];
  values: object;
  /** The Agent steps that lead to it. */
  agents: string[];
  problems: Schemas["FlowProblem"][];
  onChange: (values: object) => void;
}

/** Each has its problems beneath it. */
export function Fields({ specs, values, agents, problems, onChange }: Props) {
  const named = (all: { name: string }[] = []) => all.map(({ name }) => ({ value: name, label: name }));
  const work = agents.map((id) => ({ value: id, label: `The work of ${id}` }));
  const choices: Record<Named, Options> = {
    project: useProjects().map(({ slug, name }) => ({ value: slug, label: name })),
    agent: useAgentChoices(undefined),
    secret: named(useSecrets().data),
    channel: named(useLive(({ channels }) => channels)),
    conductor: named(useConductors().data),
    work,
    place: [...work, { value: "checkout", label: "Your checkout" }],
  };
  return (
    <>
      {specs.map((spec) => {
        const { key, type } = spec;
        const options = Array.isArray(type)
          ? type.map((value) => ({ value, label: capitalised(value) }))
          : choices[type as Named];
        return (
          <div key={key} className="flow-field">
            <Control
              spec={spec}
              options={options}
              value={values[key as keyof typeof values]}
              onChange={(value) => onChange({ [key]: value })}
            />
            <Problems problems={problems.filter(({ field }) => field === key)} unnamed />
          </div>
        );
      })}
      <Problems problems={problems.filter(({ field }) => specs.every(({ key }) => key !== field))} unnamed />
    </>
  );
}

interface ControlProps {
  spec: FieldSpec;
  options: Options | undefined;
  value: unknown;
  onChange: (value: unknown) => void;
}

function Control({ spec, options, value, onChange }: ControlProps) {
  const { label, type, many, usual, hint } = spec;
  // A list or a number is shown as it is typed, until the field is left.
  const [typed, setTyped] = useState<string>();
  const text = {
    label,
    hint,
    placeholder: usual,
    value: String(value ?? ""),
    onChange: (text: string) => onChange(text || undefined),
  };
  const parsing = (shown: string, parse: (text: string) => unknown) => ({
    ...text,
    ...verbatim,
    value: typed ?? shown,
    onChange: (text: string) => [setTyped(text), onChange(parse(text))],
    onBlur: () => setTyped(undefined),
  });
  if (options) {
    const given = [value ?? []].flat() as string[];
    const all = [
      ...options,
      ...given
        .filter((name) => options.every((it) => it.value !== name))
        .map((name) => ({ value: name, label: name })),
    ];
    if (many)
      return all.length > 0 && <Ticks label={label} options={all} value={given} onChange={onChange} />;
    const where =
      all.length === 0 && ["secret", "channel"].includes(String(type))
        ? `Add a ${type} in Settings first.`
        : hint;
    return (
      <SelectField
        label={label}
        hint={where}
        value={text.value}
        onChange={text.onChange}
        options={[{ value: "", label: usual ?? "" }, ...all]}
      />
    );
  }
  switch (type) {
    case "switch":
      return (
        <Checkbox checked={!!value} onChange={(isOn) => onChange(isOn || undefined)}>
          {label}
        </Checkbox>
      );
    case "number":
      return <TextField {...parsing(text.value, wholeNumberIn)} inputMode="numeric" />;
    case "list":
      return <TextField {...parsing(((value ?? []) as string[]).join(", "), commaSeparated)} />;
    case "routes":
      return (
        <TextAreaField
          {...parsing(
            Object.entries(value ?? {})
              .map((pair) => pair.join("="))
              .join("\n"),
            routesIn,
          )}
        />
      );
    case "code":
      return <TextAreaField {...text} {...verbatim} className="mono" />;
    case "long":
      return <TextAreaField {...text} />;
    default:
      return (
        <TextField
          {...text}
          type={type === "time" ? "time" : "text"}
          value={type === "time" ? text.value.padStart(5, "0") : text.value}
        />
      );
  }
}

function wholeNumberIn(text: string) {
  return Math.min(Math.max(Math.ceil(Number.parseFloat(text)), 0), 999_999) || undefined;
}

function routesIn(text: string) {
  const pairs = text.split("\n").map((line) => line.split("=").map((part) => part.trim()));
  return Object.fromEntries(pairs.filter(([sender, conductor]) => sender && conductor));
}
