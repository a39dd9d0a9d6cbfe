// A task's page with what the other features add to it. The inbox shows it too.

import { Changes } from "@/features/review/changes";
import { SendReview } from "@/features/review/send-review";
import { SessionQuestion } from "@/features/sessions/question";
import { type Slots, TaskPage, type TaskPageProps } from "@/features/task/task-page";
import { SessionTerminal } from "@/features/terminal/session-terminal";

const slots: Slots = {
  changes: (task, run) => <Changes task={task} run={run.id} />,
  terminal: (session) => <SessionTerminal id={session} />,
  reviewButton: (task) => <SendReview task={task} />,
  question: (session) => <SessionQuestion session={session} />,
};

export default function TaskView(props: Omit<TaskPageProps, "slots">) {
  return <TaskPage {...props} slots={slots} />;
}
