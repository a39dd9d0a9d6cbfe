import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { AppWindow, LoaderCircle, Square } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import { useProject } from "@/api/live";
import { useMay } from "@/api/may";
import type { Run, Task } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText } from "@/ui/error-text";
import { OutsideLink } from "@/ui/outside-link";
import { toastError } from "@/ui/toast";

const route = "/api/projects/{project}/tasks/{id}/preview";

/** The project's dev command, run in the task's worktree. */
export function Preview({ task, run: { preview, worktree, port, phase } }: { task: Task; run: Run }) {
  const project = useScope();
  const mayControl = useMay()("tasks:control");
  const hasCommand = !!useProject(task.project)?.dev;
  const canStart = mayControl && hasCommand && (!!worktree || phase === "ready") && !!port && !preview;
  const start = useMutation({ mutationFn: () => ok(api.POST(route, { params: ofTask(task) })) });
  const stop = useMutation({
    mutationFn: () => ok(api.DELETE(route, { params: ofTask(task) })),
    // A start that is called off has not failed.
    onMutate: () => start.reset(),
    onError: toastError,
  });
  const starting = {
    title: "Start the preview",
    icon: AppWindow,
    run: () => start.isPending || start.mutate(),
  };
  const stopping = { title: "Stop the preview", icon: Square, run: () => stop.mutate() };
  useCommands([canStart && starting, mayControl && preview && stopping]);
  if (!canStart && !preview) return null;

  return (
    <section className="preview-line" aria-label="Preview">
      {preview ? (
        <div className="row wrap">
          {start.isPending ? (
            <p className="row working">
              <LoaderCircle /> Starting the preview
            </p>
          ) : (
            <OutsideLink className="row" href={preview.url}>
              <AppWindow /> {preview.url}
            </OutsideLink>
          )}
          <Link
            className="button quiet"
            to="/sessions/$id"
            params={{ id: preview.session }}
            search={{ project }}
          >
            Output
          </Link>
          {mayControl && (
            <Button
              variant="quiet"
              aria-label={stopping.title}
              isPending={stop.isPending}
              onPress={stopping.run}
            >
              Stop
            </Button>
          )}
        </div>
      ) : (
        <Button icon={AppWindow} isPending={start.isPending} onPress={starting.run}>
          {starting.title}
        </Button>
      )}
      <ErrorText error={start.error} />
    </section>
  );
}
