import { useMutation } from "@tanstack/react-query";
import { Route, RouteOff } from "lucide-react";
import { api, ofProject } from "@/api/client";
import { useLive } from "@/api/live";
import { useOnTheirWay } from "@/api/on-their-way";
import type { Project } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { toastError } from "@/ui/toast";

/** The project's Route setting. */
export function RouteSwitch({ project }: { project: Project }) {
  const usual = useLive((state) => !!state.queue?.route);
  const [switches, show] = useOnTheirWay<boolean>();
  const isOn = switches.at(-1) ?? project.route ?? usual;
  const change = useMutation({
    mutationFn: (route: boolean | null) =>
      api.PATCH("/api/projects/{project}", { params: ofProject(project.slug), body: { route } }),
    scope: { id: "settings" },
  });
  function toggle() {
    // Back in step with the queue, it follows the queue again.
    return show(!isOn, change.mutateAsync(isOn === usual ? !isOn : null)).catch(toastError);
  }
  const icon = isOn ? Route : RouteOff;
  useCommands([{ title: `Turn Route ${isOn ? "off" : "on"} in ${project.name}`, icon, run: toggle }]);
  const state = `Route ${isOn ? "on" : "off"}`;
  return (
    <Button
      className="route-switch"
      variant="quiet"
      icon={icon}
      aria-label={state}
      tip={isOn ? "A light model picks the agent and model of plain lines" : "Lines go in as they are"}
      onPress={toggle}
    >
      <span className="wide-only">{state}</span>
    </Button>
  );
}
