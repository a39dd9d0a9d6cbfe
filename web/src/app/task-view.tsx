// A task's page with what the other features add to it. The inbox shows it too.

import { type Slots, TaskPage, type TaskPageProps } from "@/features/task/task-page";

const slots: Slots = {};

export default function TaskView(props: Omit<TaskPageProps, "slots">) {
  return <TaskPage {...props} slots={slots} />;
}
