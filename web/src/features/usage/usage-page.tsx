import "./usage.css";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { api, ok } from "@/api/client";
import { useAccounts, useProjects } from "@/api/live";
import { usageQuery, useAgents } from "@/api/queries";
import { ErrorText } from "@/ui/error-text";
import { Basis } from "./basis";
import { Budgets } from "./budgets";
import { ExportButtons } from "./export-buttons";
import { Heatmap } from "./heatmap";
import { Models } from "./models";
import { RecentTable } from "./recent-table";
import { Scoreboard } from "./scoreboard";
import { Totals } from "./totals";

export default function UsagePage() {
  const { project, by } = useSearch({ from: "/usage" });
  const navigate = useNavigate();
  const accounts = useAccounts();
  const agents = useAgents().data;
  const projects = useProjects();
  const { data: overview, error } = useQuery({
    queryKey: [usageQuery, "overview", project],
    queryFn: () => ok(api.GET("/api/usage/overview", { params: { query: { project } } })),
  });
  const accountName = (id: string) =>
    accounts.find((account) => account.id === id)?.label ??
    agents?.find(({ name }) => name === id)?.label ??
    id;
  const projectName = (slug: string) =>
    projects.find((it) => it.slug === slug)?.name ?? (slug || "Outside any project");

  return (
    <div className="page usage-page">
      <header>
        <div className="row">
          <h1 className="grow">Usage</h1>
          <ExportButtons project={project} />
        </div>
        <p className="muted sentence">
          {project ? projectName(project) : "All projects, and sessions outside them"}, over the last year.
          Costs are estimates at API prices; a plan is billed otherwise.
        </p>
      </header>
      <ErrorText error={error} />
      {!overview && !error && (
        <p className="muted" role="status">
          Reading the agents' logs…
        </p>
      )}
      {overview && <Totals overview={overview} />}
      <Budgets scope={project} />
      {overview && (
        <>
          <Heatmap
            days={overview.days}
            by={by}
            onBy={(by) => navigate({ to: "/usage", search: { project, by }, replace: true })}
          />
          <RecentTable kind="Account" rows={overview.accounts} nameOf={accountName} />
          <RecentTable kind="Project" rows={overview.projects} nameOf={projectName} />
          <Models project={project} since={overview.days[0]?.date} />
          <Scoreboard scores={overview.scoreboard} isOfOneProject={!!project} />
          <Basis basis={overview} />
        </>
      )}
    </div>
  );
}
