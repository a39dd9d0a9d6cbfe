import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import type { Task } from "@/api/types";
import { DecisionButton } from "@/ui/decision";
import { toast, toastError } from "@/ui/toast";
import { post } from "./task-calls";

export async function fix(task: Task) {
  await post(task, "fix");
  toast(`The agent of ${task.id} has its pull request's feedback.`);
}

export function FixButton({ task, variant }: { task: Task; variant?: "primary" }) {
  const call = useMutation({ mutationFn: () => fix(task), onError: toastError });
  return (
    <DecisionButton
      variant={variant}
      icon={Send}
      tip="Give it the failed checks and the new comments"
      isPending={call.isPending}
      onPress={() => call.mutate()}
    >
      Send to agent
    </DecisionButton>
  );
}
