import { Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { useProject, useProjects } from "@/api/live";
import type { Setting } from "@/api/types";
import { useScope } from "@/parts/scope";
import { DeleteProject } from "./delete-project";
import { MovedRepository } from "./moved-repository";
import { ProjectSettings } from "./project-settings";
import { RepositoryScripts } from "./repository-scripts";
import { SettingRows } from "./setting-row";
import { Statuses } from "./statuses";

/** Those that neither the form nor a page of their own has. */
const beyondForm = /\.(folder|aliases)$/;

/** The open tab's project, or under All a list of them. */
export function Projects({ settings }: { settings: Setting[] }) {
  const project = useProject(useScope());
  if (!project) return <ProjectList />;
  return (
    <>
      {project.path && <MovedRepository key={`moved ${project.slug}`} project={project} />}
      {project.path && <RepositoryScripts project={project} />}
      <ProjectSettings key={project.slug} project={project} />
      <SettingRows
        settings={settings.filter(({ owner, key }) => owner?.name === project.slug && beyondForm.test(key))}
      />
      <Statuses key={`statuses ${project.slug}`} project={project} />
      {!project.path && <MovedRepository key={`absent ${project.slug}`} project={project} />}
      <DeleteProject project={project} />
    </>
  );
}

function ProjectList() {
  const projects = useProjects();
  return (
    <section className="stack">
      {projects.map(({ slug, name, path }) => (
        <Link key={slug} className="panel row" to="/settings" search={{ project: slug, section: "projects" }}>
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
