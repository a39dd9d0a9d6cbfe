import type { Project } from "@/api/types";
import { Sentence } from "@/ui/error-text";
import { SelectField } from "@/ui/field";
import { useAgent, useAgentChoices } from "./accounts";

interface Props {
  label?: string;
  /** Leaves out the accounts that it may not use. */
  project?: Project;
  /** Empty for none. */
  value: string;
  onChange: (agent: string) => void;
  /** What choosing none means, where that can be chosen. */
  none?: string;
  /** Choices besides the installed agents and their accounts. */
  more?: { value: string; label: string }[];
}

export function AgentField({ label = "Agent", project, value, onChange, none, more = [] }: Props) {
  const options = [...(none ? [{ value: "", label: none }] : []), ...useAgentChoices(project), ...more];
  if (options.every((option) => option.value !== value)) options.push({ value, label: value });
  const problem = useAgent(value)?.problem;
  const hint = problem && <Sentence text={`${problem.error} ${problem.hint ?? ""}`} />;
  return <SelectField label={label} value={value} onChange={onChange} options={options} hint={hint} />;
}
