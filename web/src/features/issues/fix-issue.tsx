import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { GitPullRequestArrow } from "lucide-react";
import { api, ofProject, ok } from "@/api/client";
import type { Issue } from "@/api/types";
import { DecisionButton } from "@/ui/decision";
import { toast, toastError } from "@/ui/toast";

interface Props {
  project: string;
  issue: Issue;
  /** Its text is shown, and has not just changed. Only then may an outsider's go. */
  isRead?: boolean;
  onStarted?: () => void;
}

export function FixIssue({ project, issue: { number, version, outsider }, isRead, onStarted }: Props) {
  const navigate = useNavigate();
  const fix = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/projects/{project}/issue-fixes", {
          params: ofProject(project),
          body: { issue: number, read: isRead ? version : undefined },
        }),
      ),
    onSuccess({ id, flow }) {
      const show = () =>
        navigate({ to: "/flows/$name", params: { name: flow }, search: { project, run: id } });
      toast(`An agent is fixing #${number}. A pull request follows.`, { title: "Show", run: show });
      onStarted?.();
    },
    onError: toastError,
  });
  return (
    <DecisionButton
      className="issue-fix"
      icon={GitPullRequestArrow}
      tip="Have an agent fix it, and open a pull request once the check passes"
      isPending={fix.isPending || fix.isSuccess || (outsider && !isRead)}
      onPress={() => fix.mutate()}
    >
      Fix
    </DecisionButton>
  );
}
