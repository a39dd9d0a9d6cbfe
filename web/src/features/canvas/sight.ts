// Which cards are on screen, and which of those are near enough to be terminals.
// It is settled only at rest, so that nothing is built while the canvas moves.

import { useReactFlowStoreApi, type Viewport } from "@xyflow/react";
import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { create } from "zustand";
import { holdDrawing } from "@/parts/drawing-turns";
import { type Box, middleOf, overlap } from "./geometry";
import { kindOf } from "./things";

/** Below this, a terminal's text cannot be read. */
export const leastLiveZoom = 0.45;
/** Below this, not even its shape tells anything. */
const leastDetailZoom = 0.28;
const mostLive = 16;
const restMilliseconds = 160;
/** Between one terminal and the next being opened. */
const openingMilliseconds = 30;

interface Sight {
  /** Those that show more than a summary. */
  seen: ReadonlySet<string>;
  live: ReadonlySet<string>;
  isMoving: boolean;
  zoom: number;
}

const blind: Sight = { seen: new Set(), live: new Set(), isMoving: false, zoom: 1 };

export const useSight = create<Sight>(() => blind);

export function useFollowSight(
  surface: RefObject<HTMLElement | null>,
  boxes: Map<string, Box>,
  onRest: (viewport: Viewport) => void,
) {
  const { viewportStore } = useReactFlowStoreApi();

  /** In place of React Flow's own transform, whose scale the layer has inside it. Whole pixels keep text sharp. */
  const shift = useEffectEvent(() => {
    const [x, y, zoom] = viewportStore.getState().transform;
    const [left, top] = [x, y].map((part) => Math.round(part * devicePixelRatio) / devicePixelRatio);
    const layer = surface.current?.querySelector<HTMLElement>(".react-flow__viewport");
    if (layer)
      layer.style.transform = `translate(${left}px, ${top}px) scale(${zoom / useSight.getState().zoom})`;
  });

  /** Says whether there are more terminals to open. */
  const look = useEffectEvent(() => {
    const { transform, width, height } = viewportStore.getState();
    const [left, top, zoom] = transform;
    const window = { x: -left / zoom, y: -top / zoom, width: width / zoom, height: height / zoom };
    const distance = (box: Box) =>
      Math.hypot(middleOf(box).x - middleOf(window).x, middleOf(box).y - middleOf(window).y);
    const seen = (zoom < leastDetailZoom ? [] : [...boxes])
      .filter(([key, box]) => kindOf(key) === "card" && overlap(box, window))
      .sort(([, a], [, b]) => distance(a) - distance(b))
      .map(([key]) => key);
    const wanted = zoom < leastLiveZoom ? [] : seen.slice(0, mostLive);
    const { live } = useSight.getState();
    const [next, ...later] = wanted.filter((key) => !live.has(key));
    useSight.setState({
      seen: new Set(seen),
      live: new Set(wanted.filter((key) => live.has(key) || key === next)),
      zoom,
    });
    surface.current?.style.setProperty("--zoom", `${zoom}`);
    shift();
    return later.length > 0;
  });
  const rest = useEffectEvent(() => {
    const [x, y, zoom] = viewportStore.getState().transform;
    onRest({ x, y, zoom });
  });

  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const setMoving = useEffectEvent((isMoving: boolean) => {
    if (isMoving === useSight.getState().isMoving) return;
    useSight.setState({ isMoving });
    holdDrawing(isMoving);
    surface.current?.toggleAttribute("data-moving", isMoving);
    if (!isMoving) rest();
  });
  const settleAfter = useEffectEvent((milliseconds: number) => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      setMoving(false);
      if (look()) settleAfter(openingMilliseconds);
    }, milliseconds);
  });

  useEffect(() => settleAfter(useSight.getState().isMoving ? restMilliseconds : 0), [boxes]);

  // It outlasts a change of the boxes, since React Flow may fit the view in the middle of that render.
  useEffect(() => {
    const unsubscribe = viewportStore.subscribe((now, before) => {
      const hasMoved = now.transform.some((part, index) => part !== before.transform[index]);
      if (!hasMoved && now.width === before.width && now.height === before.height) return;
      if (hasMoved) setMoving(true);
      shift();
      settleAfter(restMilliseconds);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer.current);
    };
  }, [viewportStore]);

  useEffect(() => {
    const leave = () => useSight.getState().isMoving && rest();
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      useSight.setState(blind);
      holdDrawing(false);
    };
  }, []);
}
