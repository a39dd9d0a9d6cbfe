import { useNavigate } from "@tanstack/react-router";
import { ChevronDown, Pause, Power, SlidersHorizontal } from "lucide-react";
import { useMay } from "@/api/may";
import { changeQueue, usePauseCommand, useQueue, useRetryFailedCommand } from "@/parts/queue-calls";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Menu } from "@/ui/menu";
import { shortcuts } from "@/ui/shortcuts";

/** The queue's state and its switch, and a menu with the rest. */
export function QueueSwitch() {
  const navigate = useNavigate();
  const project = useScope();
  const queue = useQueue();
  const may = useMay();
  const isOn = !!queue?.enabled;
  const toggle = {
    title: isOn ? "Turn the queue off" : "Turn the queue on",
    keys: shortcuts.Anywhere.queue.keys,
    icon: Power,
    run: () => changeQueue({ enabled: !isOn }),
  };
  const pause = usePauseCommand();
  const retry = useRetryFailedCommand();
  const entries = [
    may("admin") && toggle,
    may("admin") && pause,
    may("tasks:control") && retry,
    may("admin") && {
      title: "Queue options",
      icon: SlidersHorizontal,
      run: () => navigate({ to: "/settings/queue", search: { project } }),
    },
  ].filter((entry) => !!entry);
  useCommands(entries);
  if (!queue) return null;

  const { paused, running, parallel, queued } = queue;
  const state = paused ? "All paused" : isOn ? "Queue on" : "Queue off";
  const load = isOn && !paused ? `${running} of ${parallel}` : `${queued} waiting`;
  const main = paused ? { ...pause, keys: undefined } : toggle;
  const face = (
    <>
      {isOn && !paused ? <span className="dot good" /> : <Pause />}
      <span>
        <span className="wide-only">{state} · </span>
        {load}
      </span>
    </>
  );
  if (!may("admin"))
    return (
      <p className="row fixed muted" title={state}>
        {face}
      </p>
    );
  return (
    <div className="queue-switch row fixed">
      <Button tip={main.title} keys={main.keys} aria-label={`${state} · ${load}`} onPress={main.run}>
        {face}
      </Button>
      <Menu entries={entries}>
        <Button icon={ChevronDown} tip="More for the queue" />
      </Menu>
    </div>
  );
}
