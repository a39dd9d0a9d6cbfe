import { Search } from "lucide-react";
import { Button } from "@/ui/button";
import { Keys } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";
import { ProjectTabs } from "./project-tabs";
import { QueueSwitch } from "./queue-switch";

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
