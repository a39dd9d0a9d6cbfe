import {
  ArrowDown,
  ArrowLeftRight,
  ArrowUp,
  ChevronDown,
  ChevronRight,
  Ellipsis,
  EyeOff,
} from "lucide-react";
import { type DragEvent, useState } from "react";
import { create } from "zustand";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { Menu } from "@/ui/menu";
import { toastError } from "@/ui/toast";
import { changeSideBars } from "./calls";
import { PanelContent, useWaiting } from "./panels";

type Panel = Schemas["Panel"];
type Side = Schemas["BarSide"];

export const panelTitles: Record<Panel["name"], string> = {
  agents: "Sessions",
  tasks: "Tasks",
  approvals: "Approvals",
  queue: "Queue options",
};

const [leastWidth, mostWidth] = [200, 640];
const keyStep = 16;

/** The panel that is being dragged, and the one that it would go above. */
const useDragging = create<{ panel?: Panel["name"]; over?: string }>(() => ({}));

export function rearrange(change: Schemas["SideBarsChange"]) {
  return changeSideBars(change).then(() => {}, toastError);
}

function dropTarget(side: Side, before: Panel["name"] | undefined) {
  return {
    onDragOver(event: DragEvent) {
      if (!useDragging.getState().panel) return;
      event.preventDefault();
      event.stopPropagation();
      useDragging.setState({ over: before ?? side });
    },
    onDrop(event: DragEvent) {
      const { panel } = useDragging.getState();
      event.stopPropagation();
      useDragging.setState({}, true);
      if (panel && panel !== before) void rearrange({ do: "move", panel, side, before });
    },
  };
}

export function SideBar({ side }: { side: Side }) {
  const bars = useLive(({ sideBars }) => sideBars);
  const dragging = useDragging();
  const may = useMay();
  const saved = bars?.[`${side}Width`] ?? leastWidth;
  // It stands until the daemon has pushed another.
  const [resized, setResized] = useState<{ from: number; to: number }>();
  if (resized && resized.from !== saved) setResized(undefined);
  const width = resized?.to ?? saved;
  const panels =
    bars?.panels.filter(
      (panel) => panel.side === side && !panel.hidden && (panel.name !== "queue" || may("admin")),
    ) ?? [];
  const outward = side === "left" ? 1 : -1;
  const resize = (to: number) =>
    setResized({ from: saved, to: Math.round(Math.max(leastWidth, Math.min(to, mostWidth))) });
  const save = () => may("tasks:control") && width !== saved && rearrange({ do: "resize", side, width });
  if (panels.length === 0 && !dragging.panel) return null;

  return (
    <aside
      className={`canvas-bar ${side}`}
      aria-label={`${side === "left" ? "Left" : "Right"} side bar`}
      style={{ width: panels.length > 0 ? width : 48 }}
      data-over={dragging.over === side || undefined}
      {...dropTarget(side, undefined)}
    >
      {panels.map((panel, index) => (
        <PanelView
          key={panel.name}
          panel={panel}
          siblings={panels}
          index={index}
          isOver={dragging.over === panel.name}
        />
      ))}
      <hr
        tabIndex={0}
        aria-label={`Width of the ${side} side bar`}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={leastWidth}
        aria-valuemax={mostWidth}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          const bar = currentTarget.parentElement?.getBoundingClientRect();
          if (bar && currentTarget.hasPointerCapture(pointerId)) resize((clientX - bar[side]) * outward);
        }}
        onKeyDown={({ key }) =>
          resize(width + outward * ({ ArrowLeft: -keyStep, ArrowRight: keyStep }[key] ?? 0))
        }
        onPointerUp={save}
        onKeyUp={save}
      />
    </aside>
  );
}

function PanelView({
  panel,
  siblings,
  index,
  isOver,
}: {
  panel: Panel;
  siblings: Panel[];
  index: number;
  isOver: boolean;
}) {
  const { name, side } = panel;
  const mayArrange = useMay()("tasks:control");
  // A screen that cannot save it folds the panel for itself.
  const [folded, setFolded] = useState<boolean>();
  const collapsed = (mayArrange ? undefined : folded) ?? panel.collapsed;
  const title = panelTitles[name];
  const waiting = useWaiting().length;
  const across = side === "left" ? "right" : "left";
  const move = (side: Side, before?: Panel) => () =>
    rearrange({ do: "move", panel: name, side, before: before?.name });
  const entries = [
    index > 0 && { title: "Move up", icon: ArrowUp, run: move(side, siblings[index - 1]) },
    index < siblings.length - 1 && {
      title: "Move down",
      icon: ArrowDown,
      run: move(side, siblings[index + 2]),
    },
    { title: `Move to the ${across}`, icon: ArrowLeftRight, run: move(across) },
    { title: "Hide", icon: EyeOff, run: () => rearrange({ do: "hide", panel: name, hidden: true }) },
  ];
  return (
    <section
      className="canvas-panel"
      aria-label={title}
      data-panel={name}
      data-over={isOver || undefined}
      {...dropTarget(side, name)}
    >
      <header className="row">
        <h2 className="grow">
          <button
            type="button"
            className="row"
            aria-expanded={!collapsed}
            onClick={() =>
              !mayArrange
                ? setFolded(!collapsed)
                : rearrange({ do: "collapse", panel: name, collapsed: !collapsed })
            }
            draggable={mayArrange}
            onDragStart={({ dataTransfer }) => {
              dataTransfer.setData("application/x-agentboard-panel", name);
              // Chromium ends a drag whose page changes at once.
              setTimeout(() => useDragging.setState({ panel: name }));
            }}
            onDragEnd={() => useDragging.setState({}, true)}
          >
            {collapsed ? <ChevronRight /> : <ChevronDown />}
            {title}
            {name === "approvals" && waiting > 0 && <span className="badge">{waiting}</span>}
          </button>
        </h2>
        <Menu entries={mayArrange ? entries.filter((entry) => !!entry) : []}>
          <Button variant="quiet" icon={Ellipsis} tip={`More for ${title}`} />
        </Menu>
      </header>
      {!collapsed && (
        <div className="canvas-panel-content">
          <PanelContent name={name} />
        </div>
      )}
    </section>
  );
}
