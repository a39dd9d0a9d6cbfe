import { Link } from "@tanstack/react-router";
import { ConnectionMode, type Edge, MarkerType, type Node, Position, ReactFlow } from "@xyflow/react";
import { Network } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useLive } from "@/api/live";
import { useScope } from "@/parts/scope";
import { Empty } from "@/ui/empty";
import { type Arrow, diagramOf } from "./diagram-model";
import { AgentNode, GroupNode, PackageNode, QueueNode } from "./diagram-nodes";
import { type Box, boundsOf, layOut, onCanvas } from "./geometry";
import { nameOf } from "./things";
import { Toolbar } from "./toolbar";
import { moving, useFit, ViewControls } from "./view-controls";

const nodeTypes = { package: PackageNode, frame: GroupNode, agent: AgentNode, queue: QueueNode };
/** An arrow's label has to fit between two agents. */
const spacing = { gap: 40, reach: 130, margin: 20, head: 48 };

export function Diagram() {
  const scope = useScope();
  // As text, so that only a change of its shape lays it out again.
  const model = useLive((state) => JSON.stringify(diagramOf(state, scope)));
  const { nodes, edges, bounds } = useMemo(() => drawn(JSON.parse(model)), [model]);
  const fit = useFit();
  // It keeps all in view as it grows, until someone looks closer.
  const [follows, setFollows] = useState<boolean>();
  const follow = useEffectEvent((bounds: Box) => follows && fit(bounds));
  useEffect(() => void follow(bounds), [bounds]);

  return (
    <>
      <Toolbar />
      <div className="canvas-surface">
        <ReactFlow
          aria-label="Diagram"
          {...moving}
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          connectionMode={ConnectionMode.Loose}
          fitView
          nodesDraggable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          onInit={() => setFollows(true)}
          onMove={(event) => event && setFollows(false)}
        >
          <ViewControls />
        </ReactFlow>
        {nodes.length === 0 && (
          <Empty
            icon={Network}
            title="Nothing to draw yet"
            text="Projects, their agents and who handed work to whom appear here."
          >
            <Link className="button" to="/projects/new">
              Add a project
            </Link>
          </Empty>
        )}
      </div>
    </>
  );
}

function drawn({ shapes, arrows }: ReturnType<typeof diagramOf>) {
  const { boxes } = layOut(shapes, spacing);
  const whole = onCanvas(shapes, boxes);
  const nodes = shapes.map(({ key, kind, name, within }): Node => {
    const { x, y, ...size } = boxes.get(key) as Box;
    const isFrame = kind === "package" || kind === "group";
    const style = isFrame ? undefined : ({ pointerEvents: "all" } as const);
    return {
      id: key,
      type: kind === "group" ? "frame" : kind,
      data: { name },
      parentId: within,
      position: { x, y },
      ...size,
      measured: size,
      style,
    };
  });
  return { nodes, edges: arrows.map((arrow) => edgeOf(arrow, whole)), bounds: boundsOf([...whole.values()]) };
}

function edgeOf({ from, to, label }: Arrow, boxes: Map<string, Box>): Edge {
  const [source, target] = [from, to].map((key) => boxes.get(key)) as [Box, Box];
  const [sourceHandle, targetHandle] = sidesFor(source, target);
  const titleOf = (key: string) => useLive.getState().sessions.get(nameOf(key))?.title ?? "a task";
  return {
    id: `${from} ${to}`,
    source: from,
    target: to,
    sourceHandle,
    targetHandle,
    type: "smoothstep",
    label,
    ariaLabel: `${titleOf(from)} ${label} ${titleOf(to)}`,
    markerEnd: { type: MarkerType.ArrowClosed, color: "var(--muted)" },
  };
}

/** An arrow that goes back takes a way round, so that it does not lie on the one that came. */
function sidesFor(source: Box, target: Box): [Position, Position] {
  const { Left, Right, Top, Bottom } = Position;
  const across = target.x - source.x - source.width;
  if (across >= spacing.reach) return [Right, Left];
  if (target.y >= source.y + source.height) return [Bottom, Top];
  if (across >= 0) return [Right, Left];
  return source.x >= target.x + target.width ? [Bottom, Bottom] : [Right, Right];
}
