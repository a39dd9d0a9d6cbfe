import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Eye, EyeOff, PanelsTopLeft, Plus, RotateCcw, Settings2 } from "lucide-react";
import type { ReactNode } from "react";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { titleWithKeys } from "@/ui/keys";
import { Menu } from "@/ui/menu";
import { shortcuts } from "@/ui/shortcuts";
import { useAdding } from "./from-anywhere";
import { panelTitles, rearrange } from "./side-bar";

export function Toolbar({ children }: { children?: ReactNode }) {
  const { project, view } = useSearch({ from: "/canvas" });
  const navigate = useNavigate();
  const may = useMay();
  const { cards, others } = useAdding();
  const another = {
    title: "Another agent or folder…",
    icon: Settings2,
    run: () => navigate({ to: "/canvas", search: { project, dialog: "start" } }),
  };
  const panels = [
    ...(useLive(({ sideBars }) => sideBars?.panels) ?? []).map(({ name, hidden }) => ({
      title: `${hidden ? "Show" : "Hide"} the panel ${panelTitles[name]}`,
      icon: hidden ? Eye : EyeOff,
      run: () => rearrange({ do: "hide", panel: name, hidden: !hidden }),
    })),
    { title: "Reset the side bars", icon: RotateCcw, run: () => rearrange({ do: "reset" }) },
  ];
  const arranging = may("tasks:control") ? panels : [];
  useCommands(arranging);
  const tab = (name: string, own: string | undefined, title: string) => (
    <Link
      className="tab"
      to="/canvas"
      search={{ project, view: own }}
      activeOptions={{ exact: true }}
      aria-current={view === own || undefined}
      title={title}
    >
      {name}
    </Link>
  );
  return (
    <header className="canvas-toolbar row">
      <h1 className="visually-hidden">{view ? "Diagram" : "Canvas"}</h1>
      <nav className="row grow" aria-label="Views">
        {tab("Canvas", undefined, titleWithKeys(shortcuts.Anywhere.canvas))}
        {tab("Diagram", "diagram", titleWithKeys(shortcuts.Anywhere.diagram))}
      </nav>
      {children}
      <Menu entries={[...cards, ...(may("sessions:control") ? [another] : []), ...others]}>
        <Button variant="primary" icon={Plus}>
          Add
        </Button>
      </Menu>
      <Menu entries={arranging}>
        <Button className="wide-only" variant="quiet" icon={PanelsTopLeft} tip="Side bars" />
      </Menu>
    </header>
  );
}
