import { useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { api, ok } from "@/api/client";
import { useProjects } from "@/api/live";
import { followsTasks } from "@/api/queries";
import { Markdown, MarkdownProject } from "@/parts/markdown";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { copy } from "@/ui/copy";
import { ErrorText } from "@/ui/error-text";
import { shortcuts } from "@/ui/shortcuts";

export default function Summary() {
  const project = useScope();
  const { data, error } = useQuery({
    queryKey: ["summary", project],
    meta: followsTasks,
    queryFn() {
      // The daemon may be in another time zone.
      const since = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
      return ok(api.GET("/api/summary", { params: { query: { project, since } } }));
    },
  });
  const projects = useProjects();
  // Under All, a wikilink could be any project's.
  const linked = project ?? (projects.length === 1 ? projects[0]?.slug : undefined);
  const { title, keys } = shortcuts.Summary.copy;
  const run = () => data && copy(data.markdown, "the summary");
  useCommands([data && { title, keys, icon: Copy, run }]);
  return (
    <div className="page wide-page">
      <header className="row">
        <h1>Summary</h1>
        <span className="grow muted">Since midnight</span>
        <Button icon={Copy} keys={keys} isDisabled={!data} onPress={run}>
          {title}
        </Button>
      </header>
      <ErrorText error={error} />
      <MarkdownProject value={linked}>{data && <Markdown text={data.markdown} />}</MarkdownProject>
    </div>
  );
}
