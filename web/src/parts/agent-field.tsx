import { useAgents } from "@/api/queries";
import { Sentence } from "@/ui/error-text";
import { SelectField } from "@/ui/field";

interface Props {
  label?: string;
  /** Empty for none. */
  value: string;
  onChange: (agent: string) => void;
  /** What choosing none means. */
  none: string;
  /** Choices besides the installed agents. */
  more?: { value: string; label: string }[];
}

export function AgentField({ label = "Agent", value, onChange, none, more = [] }: Props) {
  const agents = useAgents().data ?? [];
  const installed = agents.filter((agent) => agent.installed);
  const options = [
    { value: "", label: none },
    ...installed.map((it) => ({ value: it.name, label: it.label })),
    ...more,
  ];
  if (options.every((option) => option.value !== value)) options.push({ value, label: value });
  const problem = agents.find((agent) => agent.name === value)?.problem;
  const hint = problem && <Sentence text={`${problem.error} ${problem.hint ?? ""}`} />;
  return <SelectField label={label} value={value} onChange={onChange} options={options} hint={hint} />;
}
