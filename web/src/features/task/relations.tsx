// Picking the tasks that this one belongs to and waits for.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Autocomplete, Input, Menu, MenuItem, TextField } from "react-aria-components";
import { useTasks } from "@/api/live";
import type { Schemas, Task } from "@/api/types";
import { change } from "@/parts/task-calls";
import { lookOf } from "@/parts/task-state";
import { Dialog } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";

interface Props {
  task: Task;
  onClose: () => void;
}

export function ParentDialog({ task, onClose }: Props) {
  return (
    <Picker
      {...{ task, onClose }}
      title={`Make ${task.id} a subtask of`}
      taken={[task.parent]}
      changeFor={(parent) => ({ parent })}
    />
  );
}

export function PrerequisiteDialog({ task, onClose }: Props) {
  return (
    <Picker
      {...{ task, onClose }}
      title={`Have ${task.id} wait for`}
      taken={task.blockedBy}
      changeFor={(id) => ({ blockedBy: [...task.blockedBy, id] })}
    />
  );
}

interface PickerProps extends Props {
  title: string;
  taken: Task["parent"][];
  changeFor: (id: string) => Schemas["TaskChange"];
}

const mostListed = 8;

function Picker({ task, onClose, title, taken, changeFor }: PickerProps) {
  const [text, setText] = useState("");
  const pick = useMutation({ mutationFn: (id: string) => change(task, changeFor(id)), onSuccess: onClose });
  const words = text.toLowerCase().split(/\s+/);
  const rank = ({ id, finished }: Task) => (words.includes(id.toLowerCase()) ? 0 : finished ? 2 : 1);
  const found = useTasks(task.project)
    .filter(({ id, archived }) => id !== task.id && !archived && !taken.includes(id))
    .filter(({ id, title }) => words.every((word) => `${id} ${title}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b) || a.order - b.order)
    .slice(0, mostListed);

  return (
    <Dialog title={title} onClose={onClose}>
      <Autocomplete inputValue={text} onInputChange={setText}>
        <TextField aria-label="Find a task" autoFocus>
          <Input className="input" placeholder="Find a task by its id or title" />
        </TextField>
        <ErrorText error={pick.error} />
        <Menu
          className="task-picker"
          aria-label="Tasks"
          renderEmptyState={() => <p className="muted">No other task matches.</p>}
          onAction={(id) => pick.isPending || pick.mutate(`${id}`)}
        >
          {found.map((other) => {
            const { icon: Icon } = lookOf(other);
            return (
              <MenuItem key={other.id} id={other.id} className="menu-item" textValue={other.title}>
                <Icon />
                <span className="grow truncate">{other.title}</span>
                <span className="fixed small muted">{other.id}</span>
              </MenuItem>
            );
          })}
        </Menu>
      </Autocomplete>
    </Dialog>
  );
}
