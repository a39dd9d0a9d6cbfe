import "./settings.css";
import { Link } from "@tanstack/react-router";
import {
  Bell,
  ChartColumn,
  ChevronRight,
  CircleDot,
  FolderTree,
  GitBranch,
  LayoutTemplate,
  Plug,
  ShieldCheck,
  SlidersHorizontal,
  Sparkles,
  Trash2,
  UsersRound,
} from "lucide-react";
import { useProject, useProjects } from "@/api/live";
import { useHasForge } from "@/parts/forge";
import { askToNotify, useNotificationPermission } from "@/parts/notifications";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { SelectField } from "@/ui/field";
import { themes, useTheme } from "@/ui/theme";
import { DeleteProject } from "./delete-project";
import { MovedRepository } from "./moved-repository";
import { Moving } from "./moving";
import { ProjectSettings } from "./project-settings";
import { RepositoryScripts } from "./repository-scripts";
import { Statuses } from "./statuses";

const pages = [
  { to: "/settings/queue", icon: SlidersHorizontal, name: "Queue", about: "Limits, Route and keeping awake" },
  { to: "/accounts", icon: UsersRound, name: "Accounts", about: "The sign-ins that tasks run on" },
  {
    to: "/settings/groups",
    icon: FolderTree,
    name: "Groups",
    about: "What sessions and tasks have in common",
  },
  { to: "/settings/servers", icon: Plug, name: "MCP servers", about: "Declared once, for every agent" },
  { to: "/settings/skills", icon: Sparkles, name: "Skills", about: "The pool, and who has which" },
  { to: "/usage", icon: ChartColumn, name: "Usage and budgets", about: "What was spent, and what may be" },
  {
    to: "/settings/rules",
    icon: ShieldCheck,
    name: "Approval rules",
    about: "What agents may do without asking",
  },
  {
    to: "/settings/templates",
    icon: LayoutTemplate,
    name: "Templates",
    about: "Tasks and lines that you write often",
  },
  { to: "/branches", icon: GitBranch, name: "Branches", about: "Worktrees, history and Clean up" },
  { to: "/issues", icon: CircleDot, name: "Issues", about: "What is open on GitHub" },
  { to: "/bin", icon: Trash2, name: "Bin", about: "What was deleted" },
] as const;

export default function Settings() {
  const project = useProject(useScope());
  const hasForge = useHasForge(project?.slug);
  const [theme, setTheme] = useTheme();
  return (
    <div className="page">
      <h1>Settings</h1>
      {project?.path && <MovedRepository key={`moved ${project.slug}`} project={project} />}
      {project?.path && <RepositoryScripts project={project} />}
      {project ? <ProjectSettings key={project.slug} project={project} /> : <ProjectList />}
      {project && <Statuses key={`statuses ${project.slug}`} project={project} />}
      {project && !project.path && <MovedRepository key={`absent ${project.slug}`} project={project} />}
      <section className="stack">
        <h2>Everywhere</h2>
        <div className="pairs">
          <SelectField label="Theme" value={theme} options={themes} onChange={setTheme} />
        </div>
        <Notifications />
      </section>
      <ul className="rows plain-list">
        {pages
          .filter(({ to }) => to !== "/issues" || hasForge)
          .map(({ to, icon: Icon, name, about }) => (
            <li key={to} className="link-row row">
              <Icon className="muted" />
              <Link className="fixed" to={to} search={{ project: project?.slug }}>
                {name}
              </Link>
              <span className="grow truncate muted">{about}</span>
              <ChevronRight className="muted" />
            </li>
          ))}
      </ul>
      <Moving />
      {project && <DeleteProject project={project} />}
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
