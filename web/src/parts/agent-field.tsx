import { useHosts } from "@/api/live";
import type { Project } from "@/api/types";
import { Sentence } from "@/ui/error-text";
import { SelectField } from "@/ui/field";
import { useAgent, useAgentChoices } from "./accounts";

interface Props {
  label?: string;
  /** Leaves out the accounts that it may not use. */
  project?: Project;
  /** Offers the agents of that host, in place of this machine's. */
  host?: string;
  /** Empty for none. */
  value: string;
  onChange: (agent: string) => void;
  /** What choosing none means, where that can be chosen. */
  none?: string;
  /** Choices besides the installed agents and their accounts. */
  more?: { value: string; label: string }[];
}

export function AgentField({ label = "Agent", project, host, value, onChange, none, more = [] }: Props) {
  const here = useAgentChoices(project);
  const there = useHosts().find(({ name }) => name === host)?.agents ?? [];
  const choices = host
    ? there.filter((name) => name !== "shell").map((name) => ({ value: name, label: name }))
    : here;
  const options = [...(none ? [{ value: "", label: none }] : []), ...choices, ...more];
  if (options.every((option) => option.value !== value)) options.push({ value, label: value });
  const problem = useAgent(value)?.problem;
  const hint = !host && problem && <Sentence text={`${problem.error} ${problem.hint ?? ""}`} />;
  return <SelectField label={label} value={value} onChange={onChange} options={options} hint={hint} />;
}
