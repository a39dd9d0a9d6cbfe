import type { ReactNode } from "react";
import type { Task } from "@/api/types";
import type { Command } from "@/ui/commands";

export interface TaskAction extends Command {
  /** It may be a button. The first two such are, and the rest go in the menu. */
  isProminent?: boolean;
  /** Never the highlighted button, since nothing suggests that it is wanted. */
  isCalm?: boolean;
  /** It decides on the latest run's work, so that work has to be on show. */
  isVerdict?: boolean;
}

export type Offer = TaskAction | false | undefined;

export interface DialogProps {
  task: Task;
  onClose: () => void;
}

export type TaskDialog = (props: DialogProps) => ReactNode;

/** What an action does when it is run. */
export interface Ways {
  calling: (title: string, act: () => Promise<unknown>) => Command;
  /** The same, but it asks first if there are unsent line comments. */
  approving: (title: string, act: () => Promise<unknown>) => Command;
  opening: (title: string, dialog: TaskDialog) => Command;
}
