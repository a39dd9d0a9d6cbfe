import { Link } from "@tanstack/react-router";
import { Bell, ChevronRight, ShieldCheck } from "lucide-react";
import { api, ok } from "@/api/client";
import { useLive, useProject, useProjects } from "@/api/live";
import { askToNotify, useNotificationPermission } from "@/parts/notifications";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { SelectField } from "@/ui/field";
import { themes, useTheme } from "@/ui/theme";
import { toastError } from "@/ui/toast";
import { MovedRepository } from "./moved-repository";
import { ProjectSettings } from "./project-settings";

export function Settings() {
  const project = useProject(useScope());
  const [theme, setTheme] = useTheme();
  return (
    <div className="page">
      <h1>Settings</h1>
      {project && <MovedRepository key={`moved ${project.slug}`} project={project} />}
      {project ? <ProjectSettings key={project.slug} project={project} /> : <ProjectList />}
      <section className="stack">
        <h2>Everywhere</h2>
        <div className="pairs">
          <SelectField label="Theme" value={theme} options={themes} onChange={setTheme} />
          <ParallelRuns />
        </div>
        <Notifications />
      </section>
      <Link className="panel row" to="/settings/rules" search={{ project: project?.slug }}>
        <ShieldCheck className="muted" />
        <span>Approval rules</span>
        <span className="grow truncate muted">What agents may do without asking</span>
        <ChevronRight className="muted" />
      </Link>
    </div>
  );
}

function ProjectList() {
  const projects = useProjects();
  return (
    <section className="stack">
      <h2>Projects</h2>
      {projects.map(({ slug, name, path }) => (
        <Link key={slug} className="panel row" to="/settings" search={{ project: slug }}>
          <span className="truncate">{name}</span>
          <span className="grow truncate mono muted">{path}</span>
          <ChevronRight className="muted" />
        </Link>
      ))}
      <div>
        <Link className="button" to="/projects/new">
          Add a project
        </Link>
      </div>
    </section>
  );
}

function ParallelRuns() {
  const parallel = useLive((state) => state.queue?.parallel ?? 1);
  const choices = [...new Set([1, 2, 3, 4, 5, 6, 8, 10, 12, 16, parallel])].sort((a, b) => a - b);
  return (
    <SelectField
      label="Tasks that run at once"
      value={`${parallel}`}
      options={choices.map((choice) => ({ value: `${choice}`, label: `${choice}` }))}
      onChange={(choice) =>
        ok(api.PATCH("/api/queue", { body: { parallel: Number(choice) } })).catch(toastError)
      }
    />
  );
}

const notifying = {
  granted: "This browser tells you when something needs you and you are in another window.",
  default: "This browser can tell you when something needs you.",
  denied: "Notifications are blocked. Allow them in the browser's settings for this site.",
  unsupported: "This browser offers no notifications here. The tab's title still counts what needs you.",
};

function Notifications() {
  const permission = useNotificationPermission();
  return (
    <div className="row">
      <p className="grow muted">{notifying[permission]}</p>
      {permission === "default" && (
        <Button icon={Bell} onPress={askToNotify}>
          Notify me
        </Button>
      )}
    </div>
  );
}
