import { ListPlus } from "lucide-react";
import type { Project, Schemas } from "@/api/types";
import { useAgentChoices } from "@/parts/accounts";
import { useCommands } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { Select } from "@/ui/field";
import { useStored } from "@/ui/stored";

interface Props {
  project: Project;
  title: string;
  keys?: string;
  isDisabled?: boolean;
  isPending: boolean;
  onQueue: (how: Omit<Schemas["IssuesToQueue"], "issues">) => void;
}

export function QueueButtons({ project, title, keys, isDisabled, isPending, onQueue }: Props) {
  const choices = useAgentChoices(project);
  const [last, setAgent] = useStored(`issue-agent:${project.slug}`, "");
  const agent = choices.some(({ value }) => value === last) ? last : "";
  const queue = (backlog: boolean) => onQueue({ agent: agent || null, backlog });
  useCommands([
    !!keys && !isDisabled && !isPending && { title, keys, icon: ListPlus, run: () => queue(false) },
  ]);
  return (
    <div className="issue-buttons row">
      <Select
        aria-label="Agent"
        value={agent}
        options={[{ value: "", label: "Automatic" }, ...choices]}
        onChange={setAgent}
      />
      <DecisionButton tip="Add to the backlog" {...{ isDisabled, isPending }} onPress={() => queue(true)}>
        Backlog
      </DecisionButton>
      <DecisionButton
        variant={isDisabled ? "plain" : "primary"}
        {...{ keys, isDisabled, isPending }}
        onPress={() => queue(false)}
      >
        {title}
      </DecisionButton>
    </div>
  );
}
