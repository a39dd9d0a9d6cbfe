// Consent for the set-up and teardown scripts that a repository brings.

import { useMutation, useQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { useState } from "react";
import { api, ofProject, ok } from "@/api/client";
import { queryClient } from "@/api/queries";
import type { Project, Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { toast } from "@/ui/toast";
import { WholeText } from "@/ui/whole-text";

export function useScripts({ slug, awaitsConsent }: Project) {
  return useQuery({
    queryKey: ["scripts", slug, awaitsConsent],
    queryFn: () => ok(api.GET("/api/projects/{project}/scripts", { params: ofProject(slug) })),
  });
}

export function ReadScripts({ project }: { project: Project }) {
  const [isOpen, setOpen] = useState(false);
  const read = { title: "Read the scripts…", icon: ScrollText, run: () => setOpen(true) };
  useCommands([read]);
  return (
    <div>
      <Button variant={project.awaitsConsent ? "primary" : "plain"} onPress={read.run}>
        {read.title}
      </Button>
      {isOpen && <ScriptsDialog project={project} onClose={() => setOpen(false)} />}
    </div>
  );
}

function ScriptsDialog({ project, onClose }: { project: Project; onClose: () => void }) {
  const { data: scripts, error } = useScripts(project);
  const answer = useMutation({
    mutationFn: (body: Schemas["Consent"]) =>
      ok(api.POST("/api/projects/{project}/scripts", { params: ofProject(project.slug), body })),
    onSuccess({ allowed }) {
      toast(allowed ? "The scripts may run." : "The scripts will not run.");
      onClose();
    },
    // A refusal means that they have changed, so the new text is shown.
    onSettled: () => void queryClient.invalidateQueries({ queryKey: ["scripts", project.slug] }),
  });
  const isInert = !useHasSettled(scripts?.version ?? "", !!scripts) || answer.isPending;
  const decision = (allow: boolean) => ({
    isPending: isInert,
    onPress: () => scripts && answer.mutate({ allow, version: scripts.version }),
  });
  return (
    <Dialog wide title={`Scripts of ${project.name}`} onClose={onClose}>
      <p className="muted">
        They set each worktree up and tear it down, as you and outside any sandbox. If you allow them and they
        change, you are asked again. If you deny them, tasks run without them.
      </p>
      {scripts?.files.map(({ path, text }) => (
        <section key={path} className="field fixed" aria-label={path}>
          <h3 className="mono">{path}</h3>
          <WholeText text={text} />
        </section>
      ))}
      <ErrorText error={answer.error ?? error} />
      <DialogButtons>
        <DecisionButton {...decision(false)}>Deny</DecisionButton>
        <DecisionButton variant="primary" {...decision(true)}>
          Allow
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}
