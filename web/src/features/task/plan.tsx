import { useMutation } from "@tanstack/react-query";
import { ClipboardCheck } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import type { Task } from "@/api/types";
import { Markdown } from "@/parts/markdown";
import { useCommands } from "@/ui/commands";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { shortcuts } from "@/ui/shortcuts";
import { toast, toastError } from "@/ui/toast";

export function Plan({ task, plan }: { task: Task; plan: string }) {
  const approve = useMutation({
    // With the text that is on show, so that a newer plan is not approved unread.
    mutationFn: () =>
      ok(
        api.POST("/api/projects/{project}/tasks/{id}/approve-plan", { params: ofTask(task), body: { plan } }),
      ),
    onSuccess: () => toast(`Approved the plan of ${task.id}.`),
    onError: toastError,
  });
  const isInert = !useHasSettled(plan) || approve.isPending;
  const canApprove = task.actions.includes("approve_plan");
  const { keys, title } = shortcuts.Task.approvePlan;
  const run = () => approve.mutate();
  useCommands([canApprove && { title, keys, icon: ClipboardCheck, isInert, run }]);
  return (
    <>
      <section className="plan" aria-label="Plan">
        <Markdown text={plan} />
      </section>
      {canApprove && (
        <div className="row wrap">
          <DecisionButton
            variant="primary"
            icon={ClipboardCheck}
            keys={keys}
            isPending={isInert}
            onPress={run}
          >
            {title}
          </DecisionButton>
          <span className="muted">Or say what to change, and it plans again.</span>
        </div>
      )}
    </>
  );
}
