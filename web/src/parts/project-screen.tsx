import { Link } from "@tanstack/react-router";
import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { useProjects } from "@/api/live";
import { useMay } from "@/api/may";
import type { Project } from "@/api/types";
import { Empty } from "@/ui/empty";
import { Select } from "@/ui/field";
import { useScope, useTargetProject } from "./scope";

interface Props {
  title: string;
  /** Gives what follows the heading. `heading` goes at the start of its header. */
  children: (project: Project, heading: ReactNode) => ReactNode;
}

/** A screen about one project's repository. Under All, its heading has a choice of project. */
export function ProjectScreen({ title, children }: Props) {
  const scope = useScope();
  const projects = useProjects();
  const [project, pick] = useTargetProject();
  const may = useMay();
  const heading = (
    <>
      <h1 className="screen-title">{title}</h1>
      {project && !scope && projects.length > 1 && (
        <Select
          aria-label="Project"
          value={project.slug}
          options={projects.map(({ slug, name }) => ({ value: slug, label: name }))}
          onChange={pick}
        />
      )}
    </>
  );
  return (
    <div className="page wide-page project-screen">
      {project?.path ? (
        children(project, heading)
      ) : (
        <>
          <header className="row wrap">{heading}</header>
          <Empty
            icon={FolderGit2}
            title="No repository"
            text={project ? `${project.name} has none on this machine.` : "Add a project first."}
          >
            {may("admin") && (
              <Link
                className="button"
                to={project ? "/settings" : "/projects/new"}
                search={{ project: project?.slug }}
              >
                {project ? "Say where it is" : "Add a project"}
              </Link>
            )}
          </Empty>
        </>
      )}
    </div>
  );
}
