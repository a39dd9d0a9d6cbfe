import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { FlaskConical, Undo2 } from "lucide-react";
import { useProjects } from "@/api/live";
import { useMay } from "@/api/may";
import type { Project } from "@/api/types";
import { goBack } from "@/parts/checkout";
import { taskPage, useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { toastError } from "@/ui/toast";

/** A checkout that shows a task's work is on no branch, which must not be forgotten. */
export function TryingBanners() {
  const scope = useScope();
  return useProjects().map(
    (project) =>
      project.trying &&
      (!scope || scope === project.slug) && (
        <Trying key={project.slug} project={project} id={project.trying} />
      ),
  );
}

function Trying({ project: { slug, name }, id }: { project: Project; id: string }) {
  const may = useMay();
  const back = useMutation({ mutationFn: () => goBack(slug), onError: toastError });
  useCommands([
    may("tasks:merge") && { title: `Go back from trying ${id}`, icon: Undo2, run: () => back.mutate() },
  ]);
  return (
    <div className="banner trying-banner">
      <FlaskConical />
      <p className="grow sentence">
        Your checkout of {name} shows the work of{" "}
        <Link className="link" {...taskPage({ project: slug, id }, useScope())}>
          {id}
        </Link>
        , on no branch.
      </p>
      {may("tasks:merge") && (
        <Button
          tip="Put your checkout back where it was"
          isPending={back.isPending}
          onPress={() => back.mutate()}
        >
          Go back
        </Button>
      )}
    </div>
  );
}
