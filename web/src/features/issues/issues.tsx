import "./issues.css";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheck, CircleDot, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { useTasks } from "@/api/live";
import type { Project } from "@/api/types";
import { useForge } from "@/parts/forge";
import { ProjectScreen } from "@/parts/project-screen";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { ErrorText, Sentence } from "@/ui/error-text";
import { OutsideLink } from "@/ui/outside-link";
import { matching } from "./filter";
import { Filters } from "./filters";
import { IssueDialog } from "./issue-dialog";
import { IssueList } from "./issue-list";
import { useIssues } from "./queries";

export default function Issues() {
  return (
    <ProjectScreen title="Issues">
      {(project, heading) => <OfProject key={project.slug} project={project} heading={heading} />}
    </ProjectScreen>
  );
}

function OfProject({ project, heading }: { project: Project; heading: ReactNode }) {
  const view = useSearch({ from: "/issues" });
  const navigate = useNavigate();
  const show = (change: typeof view) =>
    navigate({ to: "/issues", search: { ...view, ...change }, replace: true });
  const { data: forge, error: forgeError } = useForge(project.slug);
  const { data: issues, error, isFetching, refetch } = useIssues(project.slug, !!forge);
  useCommands([forge && { title: "Refresh the issues", icon: RefreshCw, run: () => refetch() }]);
  // The pushed tasks are fresher than the list's own word on them.
  const tasks = new Map(
    useTasks(project.slug).flatMap((task) => (task.issue && !task.archived ? [[task.issue, task]] : [])),
  );
  const open = issues?.find(({ number }) => `${number}` === view.issue);

  return (
    <>
      <header className="row wrap">
        {heading}
        {forge && (
          <>
            <OutsideLink className="wide-only" href={`${forge.url}/issues`}>
              {forge.name}
            </OutsideLink>
            <Button icon={RefreshCw} isPending={isFetching} onPress={() => refetch()}>
              Refresh
            </Button>
          </>
        )}
      </header>
      <ErrorText error={forgeError ?? error} />
      {forge === null && (
        <Empty
          icon={CircleDot}
          title="Not on GitHub"
          text={
            <Sentence
              text={`The base branch of ${project.name} follows no remote there. Push it with \`git push -u\`, or publish the repository with \`gh repo create --source . --push\`, and reload this page.`}
            />
          }
        />
      )}
      {isFetching && !issues && <p className="muted">Asking GitHub…</p>}
      {issues?.length === 0 && (
        <Empty
          icon={CircleCheck}
          title="No open issues"
          text="New ones show here, ready to be queued as tasks."
        />
      )}
      {!!issues?.length && (
        <>
          <Filters issues={issues} filter={view} onFilter={show} />
          <IssueList
            project={project}
            issues={matching(issues, view)}
            tasks={tasks}
            onOpen={(number) => show({ issue: `${number}` })}
          />
        </>
      )}
      {open && (
        <IssueDialog
          key={open.number}
          project={project}
          issue={open}
          task={tasks.get(open.number)}
          onRefused={refetch}
          onClose={() => show({ issue: "" })}
        />
      )}
    </>
  );
}
