import { useNavigate, useSearch } from "@tanstack/react-router";
import { Panel, ReactFlow, useReactFlow } from "@xyflow/react";
import { Frame } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { useMay } from "@/api/may";
import type { Schemas } from "@/api/types";
import { useScope } from "@/parts/scope";
import { areKeysHeld, holdKeys, takeHeldKeys } from "@/parts/type-ahead";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { toastError } from "@/ui/toast";
import { focusThing, useAttention } from "./attention";
import { addSticky, changeCanvas } from "./calls";
import { CardNode } from "./card";
import { FrameNode } from "./frame";
import { useAdding } from "./from-anywhere";
import { type Box, overlap } from "./geometry";
import { leastLiveZoom, useFollowSight } from "./sight";
import { StickyNode } from "./sticky";
import { useSurfaceCommands } from "./surface-commands";
import { kindOf, spotOf } from "./things";
import { Toolbar } from "./toolbar";
import { useLayout } from "./use-layout";
import { useNodes } from "./use-nodes";
import { moving, useFit, ViewControls } from "./view-controls";

const nodeTypes = { card: CardNode, frame: FrameNode, sticky: StickyNode };
const addsToSelection = ["Shift", "Control", "Meta"];
const instructions = {
  "node.a11yDescription.default": "Space selects it, and the arrow keys then move it. Enter types in it.",
};

export function Surface({ canvas }: { canvas: Schemas["Canvas"] }) {
  const project = useScope();
  const { show } = useSearch({ from: "/canvas" });
  const navigate = useNavigate({ from: "/canvas" });
  const flow = useReactFlow();
  const fit = useFit();
  const mayArrange = useMay()("tasks:control");
  const element = useRef<HTMLDivElement>(null);
  const layout = useLayout(project, canvas);
  const { nodes, onNodesChange, selected, select } = useNodes(layout);
  const { arrange, closeSelected, closable } = useSurfaceCommands(layout, selected, select);
  const [opening] = useState({
    viewport: canvas.viewport ?? { x: 32, y: 32, zoom: 1 },
    fits: !canvas.viewport && !show && nodes.length > 0,
  });
  const [isReady, setReady] = useState(false);
  // Nobody needs to hear that where they look could not be saved.
  useFollowSight(
    element,
    layout.whole,
    (viewport) => mayArrange && changeCanvas(project, { viewport }).catch(() => {}),
  );
  // A new card may be on another tab's canvas.
  useEffect(() => () => void (areKeysHeld() || useAttention.setState({ typing: undefined })), []);

  const reveal = useEffectEvent((key: string, box: Box) => {
    const { left, top, right, bottom } = element.current?.getBoundingClientRect() ?? new DOMRect();
    const [from, to] = [
      flow.flowToScreenPosition(box),
      flow.flowToScreenPosition({ x: box.x + box.width, y: box.y + box.height }),
    ];
    const isReadable = flow.getZoom() >= leastLiveZoom;
    if (!isReadable || from.x < left || from.y < top || to.x > right || to.y > bottom)
      fit(box, isReadable ? flow.getZoom() : 1);
    // What a person has been taken to must not move on to another free place.
    if (mayArrange && layout.unsaved) void layout.edit({ places: {} });
    select(new Set([key]));
    if (useAttention.getState().typing !== key) focusThing(key);
    void navigate({ search: { project }, replace: true });
  });
  const wanted = isReady && show ? layout.whole.get(show) : undefined;
  useEffect(() => {
    if (show && wanted) reveal(show, wanted);
  }, [show, wanted]);

  // A thumb has no zoom keys at hand, so a card that is tapped from afar comes near.
  const typing = useAttention(({ typing }) => typing);
  const approach = useEffectEvent((key: string) => {
    const box = layout.whole.get(key);
    if (box && flow.getZoom() < leastLiveZoom && matchMedia("(pointer: coarse)").matches) fit(box);
  });
  useEffect(() => {
    if (typing) approach(typing);
  }, [typing]);

  async function writeAt({ target, clientX, clientY }: MouseEvent) {
    if (!mayArrange || !(target as Element).matches(".react-flow__pane")) return;
    const point = { ...flow.screenToFlowPosition({ x: clientX, y: clientY }), width: 1, height: 1 };
    const [frame, { x = 0, y = 0 } = {}] =
      [...layout.whole].findLast(([key, box]) => kindOf(key) === "frame" && overlap(box, point)) ?? [];
    holdKeys();
    const key = `sticky:${(await addSticky(project)).id}`;
    useAttention.setState({ typing: key });
    await layout.edit({ places: { [key]: { at: spotOf({ x: point.x - x, y: point.y - y }, frame) } } });
  }
  function typeOnEnter(event: KeyboardEvent) {
    const key = (event.target as HTMLElement).dataset.id;
    if (event.key !== "Enter" || !key || kindOf(key) === "frame") return;
    event.preventDefault();
    useAttention.setState({ typing: key });
  }

  return (
    <>
      <Toolbar>
        {mayArrange && (
          <Button
            icon={arrange.icon}
            tip="Arrange, keeping groups"
            keys={arrange.keys}
            aria-label="Arrange"
            isDisabled={nodes.length === 0}
            onPress={arrange.run}
          >
            <span className="wide-only">Arrange</span>
          </Button>
        )}
      </Toolbar>
      <div ref={element} className="canvas-surface canvas-layer">
        <ReactFlow
          aria-label="Canvas"
          {...moving}
          nodes={nodes}
          nodesDraggable={mayArrange}
          nodeTypes={nodeTypes}
          onNodesChange={onNodesChange}
          defaultViewport={opening.viewport}
          fitView={opening.fits}
          multiSelectionKeyCode={addsToSelection}
          ariaLabelConfig={instructions}
          onInit={() => setReady(true)}
          onDoubleClick={(event) => void writeAt(event).catch((error) => [takeHeldKeys(), toastError(error)])}
          onKeyDown={typeOnEnter}
          onPaneClick={() => (document.activeElement as HTMLElement | null)?.blur()}
        >
          <ViewControls />
          {closeSelected && closable.length > 1 && (
            <Panel className="canvas-selection panel row" position="top-center">
              {closable.length} selected
              <Button keys={closeSelected.keys} onPress={closeSelected.run}>
                Close them
              </Button>
            </Panel>
          )}
        </ReactFlow>
        {nodes.length === 0 && <Nothing />}
      </div>
    </>
  );
}

function Nothing() {
  const may = useMay();
  return (
    <Empty
      icon={Frame}
      title="Nothing is on the canvas"
      text={`Each session is a terminal card here, those of running tasks too.${may("tasks:control") ? " Double-click for a note." : ""}`}
    >
      <div className="row wrap">
        {useAdding().cards.map(({ title, icon, keys, run }) => (
          <Button key={title} icon={icon} keys={keys} onPress={run}>
            {title}
          </Button>
        ))}
      </div>
    </Empty>
  );
}
