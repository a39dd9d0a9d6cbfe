import { X } from "lucide-react";
import type { Project } from "@/api/types";
import { AgentField } from "@/parts/agent-field";
import { WorktreeField } from "@/parts/worktree-field";
import { Button } from "@/ui/button";
import { Input } from "@/ui/field";
import { TextArea } from "@/ui/text-area";
import type { Part } from "./draft";

interface Props {
  project: Project;
  part: Part;
  number: number;
  onChange: (change: Partial<Part>) => void;
  /** Left out while the batch has no task to spare. */
  onRemove?: () => void;
}

/** For a title's input. `required` alone would let a title of spaces through. */
export function titleControl(value: string) {
  return {
    value,
    name: "title",
    required: true,
    maxLength: 500,
    ref: (input: HTMLInputElement | null) => input?.setCustomValidity(value.trim() ? "" : "Give it a title."),
  };
}

export function PartFields({ project, part, number, onChange, onRemove }: Props) {
  return (
    <fieldset className="batch-part panel" aria-label={`Task ${number}`}>
      <div className="batch-part-title row">
        <span className="fixed mono muted">{number}</span>
        <Input
          aria-label="Title"
          placeholder="Title"
          {...titleControl(part.title)}
          onChange={(title) => onChange({ title })}
        />
        {onRemove && <Button variant="quiet" icon={X} tip={`Remove task ${number}`} onPress={onRemove} />}
      </div>
      <TextArea
        aria-label="Description"
        placeholder="What its agent should know"
        rows={2}
        value={part.description}
        onChange={(description) => onChange({ description })}
      />
      <AgentField
        project={project}
        none={project.agent ? `Automatic (${project.agent})` : "Automatic"}
        value={part.agent}
        onChange={(agent) => onChange({ agent })}
      />
      <WorktreeField
        project={project}
        value={part.worktree}
        onChange={(worktree) => onChange({ worktree })}
      />
    </fieldset>
  );
}
