import type { Project } from "@/api/types";
import { ReadScripts, useScripts } from "@/parts/scripts";

export function RepositoryScripts({ project }: { project: Project }) {
  const { files = [], allowed } = useScripts(project).data ?? {};
  if (files.length === 0) return null;
  return (
    <section className="panel row wrap" aria-label="Scripts">
      <p className={allowed == null ? "scripts-state needs-you" : "scripts-state muted"}>
        {allowed == null
          ? "Its repository has scripts. New tasks wait until you allow or deny them."
          : `You have ${allowed ? "allowed" : "denied"} its repository's scripts.`}
      </p>
      <ReadScripts project={project} />
    </section>
  );
}
