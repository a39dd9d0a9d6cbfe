import { useMutation } from "@tanstack/react-query";
import { RefreshCw, Send, X } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { PullRequest, Task } from "@/api/types";
import { FixButton, fix } from "@/parts/fix-button";
import { isPushed, openPull } from "@/parts/forge";
import { failedChecks, PullLine } from "@/parts/pull-request";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { OutsideLink } from "@/ui/outside-link";
import { toast, toastError } from "@/ui/toast";

const mostChecks = 5;

export function PullPanel({ task, pull }: { task: Task; pull: PullRequest }) {
  const look = useMutation({
    mutationFn: () =>
      ok(api.POST("/api/projects/{project}/tasks/{id}/pull-request", { params: ofTask(task), body: {} })),
    onSuccess: () => toast(`Refreshed pull request #${pull.number}.`),
    onError: toastError,
  });
  // The same call pushes work that the pull request lacks, which is for the header's button to offer.
  const may = useMay();
  const refresh = may("tasks:merge") &&
    isPushed(task) && {
      title: "Refresh the pull request",
      icon: RefreshCw,
      run: () => look.isPending || look.mutate(),
    };
  const canFix = task.actions.includes("fix");
  useCommands([
    canFix && {
      title: "Send the pull request's feedback to the agent",
      icon: Send,
      run: () => fix(task).catch(toastError),
    },
    refresh,
  ]);
  const isOpen = !!openPull(task.run);
  const failed = isOpen ? failedChecks(pull) : [];

  return (
    <section className="pull-panel panel row wrap" aria-label="Pull request">
      <div className="pull-standing">
        <PullLine pull={pull} />
        {failed.slice(0, mostChecks).map(({ name, url }) => (
          <p key={`${name} ${url}`} className="row small">
            <X className="bad" role="img" aria-label="Failed" />
            <OutsideLink className="truncate" href={url}>
              {name}
            </OutsideLink>
          </p>
        ))}
        {failed.length > mostChecks && <p className="small muted">And {failed.length - mostChecks} more.</p>}
        {isOpen && pull.base !== task.run?.target && (
          <p className="small muted sentence">It asks to be merged into {pull.base}.</p>
        )}
        {isOpen && pull.outsideComments > 0 && (
          <p className="small muted">No agent is given an outsider's comment.</p>
        )}
      </div>
      {refresh && (
        <Button
          variant="quiet"
          icon={RefreshCw}
          tip={
            task.run?.worktree
              ? "Push your own edits, and look at how it stands"
              : "Look at how it stands now"
          }
          isPending={look.isPending}
          onPress={refresh.run}
        >
          Refresh
        </Button>
      )}
      {canFix && <FixButton task={task} variant="primary" />}
    </section>
  );
}
