import { useMutation } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import type { Project } from "@/api/types";
import { useAgentChoices } from "@/parts/accounts";
import { fewestBatchTasks, mostBatchTasks } from "@/parts/batch";
import { useCloseOnBack } from "@/parts/close-on-back";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Select } from "@/ui/field";
import { Form } from "@/ui/form";
import { useStored } from "@/ui/stored";

interface Props {
  project: Project;
  title: string;
  /** Has the daemon start it. */
  start: (agents: string[]) => Promise<unknown>;
  onClose: () => void;
}

const nobody: string[] = [];

export default function RaceDialog({ project, title, start, onClose }: Props) {
  useCloseOnBack(true, onClose);
  const choices = useAgentChoices(project);
  const names = choices.map(({ value }) => value);
  const oneMore = (agents: string[]) => [
    ...agents,
    names.find((name) => !agents.includes(name)) ?? names[0] ?? "",
  ];
  const [last, setAgents] = useStored(`race:${project.slug}`, nobody);
  let agents = last.filter((name) => names.includes(name));
  while (agents.length < fewestBatchTasks) agents = oneMore(agents);

  const starting = useMutation({ mutationFn: () => start(agents), onSuccess: onClose });

  return (
    <Dialog title="Race agents" onClose={onClose}>
      <Form onSubmit={() => starting.isPending || starting.mutate()}>
        <p className="truncate">{title}</p>
        <p className="muted">
          {names.length > 0
            ? "Each does this task in a worktree of its own. You compare the results, and one lands."
            : "A race needs an agent. Install one on the Agents page."}
        </p>
        {names.length > 0 &&
          agents.map((agent, index) => (
            <div key={index} className="row">
              <Select
                className="grow"
                aria-label={`Rival ${index + 1}`}
                value={agent}
                options={choices}
                onChange={(name) => setAgents(agents.with(index, name))}
              />
              {agents.length > fewestBatchTasks && (
                <Button
                  variant="quiet"
                  icon={X}
                  tip={`Remove rival ${index + 1}`}
                  onPress={() => setAgents(agents.toSpliced(index, 1))}
                />
              )}
            </div>
          ))}
        <ErrorText error={starting.error} />
        <DialogButtons>
          <Button
            icon={Plus}
            isDisabled={names.length === 0 || agents.length >= mostBatchTasks}
            onPress={() => setAgents(oneMore(agents))}
          >
            Add a rival
          </Button>
          <Button
            type="submit"
            variant="primary"
            keys="Enter"
            autoFocus
            isPending={starting.isPending || names.length === 0}
          >
            Start the race
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
