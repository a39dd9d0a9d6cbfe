// What the canvas and the diagram both have for getting around.

import {
  getViewportForBounds,
  MiniMap,
  Panel,
  useReactFlow,
  useReactFlowStoreApi,
  useViewportStore,
} from "@xyflow/react";
import { Minus, Plus, Scan } from "lucide-react";
import { useLive } from "@/api/live";
import { sessionLook } from "@/parts/session-lanes";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import type { Box } from "./geometry";
import { kindOf, nameOf } from "./things";

export const wholeView = { maxZoom: 1, padding: 24 };

/** As in a design tool: scrolling pans, and a pinch or Ctrl with the wheel zooms. */
export const moving = {
  minZoom: 0.02,
  maxZoom: 2.5,
  panOnScroll: true,
  panOnScrollSpeed: 1,
  zoomOnDoubleClick: false,
  panActivationKeyCode: null,
  deleteKeyCode: null,
  nodesConnectable: false,
  fitViewOptions: wholeView,
};

export function glide() {
  return { duration: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 200 };
}

/** Brings a box into the middle, at no more than its real size. */
export function useFit() {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  return (box: Box, most = wholeView.maxZoom) => {
    const { width, height } = viewportStore.getState();
    void flow.setViewport(
      getViewportForBounds(box, width, height, moving.minZoom, most, wholeView.padding),
      glide(),
    );
  };
}

export function ViewControls() {
  const flow = useReactFlow();
  const keys = shortcuts.Canvas;
  const commands = {
    zoomOut: { ...keys.zoomOut, icon: Minus, repeats: true, run: () => void flow.zoomOut() },
    zoomIn: { ...keys.zoomIn, icon: Plus, repeats: true, run: () => void flow.zoomIn() },
    actualSize: { ...keys.actualSize, run: () => void flow.zoomTo(1, glide()) },
    fit: { ...keys.fit, icon: Scan, run: () => void flow.fitView({ ...wholeView, ...glide() }) },
  };
  useCommands(Object.values(commands));
  const button = ({ title, keys, run }: typeof commands.actualSize) => ({
    variant: "quiet" as const,
    tip: title,
    keys,
    onPress: run,
  });
  return (
    <>
      <Panel className="canvas-zoom row" position="bottom-left">
        <Button icon={Minus} {...button(commands.zoomOut)} />
        <Button {...button(commands.actualSize)}>
          <Zoom />
        </Button>
        <Button icon={Plus} {...button(commands.zoomIn)} />
        <Button icon={Scan} {...button(commands.fit)} />
      </Panel>
      <Overview />
    </>
  );
}

function Zoom() {
  return useViewportStore(({ transform }) => `${Math.round(transform[2] * 100)}%`);
}

function Overview() {
  const tones = useLive(({ sessions }) =>
    JSON.stringify(Object.fromEntries([...sessions.values()].map((it) => [it.id, sessionLook(it).tone]))),
  );
  const toneOf: Record<string, string> = JSON.parse(tones);
  const flow = useReactFlow();
  return (
    <MiniMap
      className="wide-only"
      ariaLabel="Minimap"
      width={168}
      height={112}
      pannable
      zoomable
      nodeClassName={({ id }) => (kindOf(id) === "card" && toneOf[nameOf(id)]) || "backing"}
      onClick={(_, { x, y }) => flow.setCenter(x, y, { zoom: flow.getZoom(), ...glide() })}
    />
  );
}
