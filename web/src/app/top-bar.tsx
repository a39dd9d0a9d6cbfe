import { Pause, Play, Search } from "lucide-react";
import { api, ok } from "@/api/client";
import { useLive } from "@/api/live";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Keys } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { ProjectTabs } from "./project-tabs";

export function TopBar({ onPalette }: { onPalette: () => void }) {
  return (
    <header className="top-bar row">
      <ProjectTabs />
      <Button className="palette-button" icon={Search} aria-label="Search or run" onPress={onPalette}>
        <span className="grow wide-only">Search or run</span>
        <span className="wide-only">
          <Keys keys={shortcuts.Anywhere.palette.keys} />
        </span>
      </Button>
      <QueueSwitch />
    </header>
  );
}

function QueueSwitch() {
  const queue = useLive((state) => state.queue);
  const isOn = !!queue?.enabled;
  const { keys } = shortcuts.Anywhere.queue;
  const title = isOn ? "Pause the queue" : "Resume the queue";
  const toggle = () => ok(api.PATCH("/api/queue", { body: { enabled: !isOn } })).catch(toastError);
  useCommands([{ title, keys, icon: isOn ? Pause : Play, run: toggle }]);
  if (!queue) return null;

  const load = isOn ? `${queue.running} of ${queue.parallel}` : `${queue.queued} waiting`;
  return (
    <Button tip={title} keys={keys} aria-label={`Queue ${isOn ? "on" : "paused"} · ${load}`} onPress={toggle}>
      {isOn ? <span className="dot good" /> : <Pause />}
      <span>
        <span className="wide-only">Queue {isOn ? "on" : "paused"} · </span>
        {load}
      </span>
    </Button>
  );
}
