import { useReactFlow } from "@xyflow/react";
import { CircleCheck, CircleStop, LayoutGrid, ListChecks, X } from "lucide-react";
import { useMay } from "@/api/may";
import { useScope } from "@/parts/scope";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import { toast } from "@/ui/toast";
import { useAttention } from "./attention";
import { close, endingOf } from "./closing";
import { cardsOf } from "./frame";
import { type Box, boundsOf, layOut, onCanvas, type Thing } from "./geometry";
import { kindOf, leastSizes, merged, nameOf, placesOf, spacing, usualSizes } from "./things";
import type { CanvasLayout } from "./use-layout";
import { glide, useFit } from "./view-controls";

const keys = shortcuts.Canvas;
const resizeStep = 1.15;

/** Offers them, and returns those that also have buttons. */
export function useSurfaceCommands(
  { things, boxes, edit }: CanvasLayout,
  selected: Thing[],
  select: (keys: Set<string>) => void,
) {
  const flow = useReactFlow();
  const fit = useFit();
  const may = useMay();
  const scope = useScope();
  const ofKind = (kind: string, among = things) =>
    among.map(({ key }) => key).filter((key) => kindOf(key) === kind);
  const cards = ofKind("card");

  function arrangeAll() {
    const afresh = things.map((it) => ({
      ...it,
      at: undefined,
      size: kindOf(it.key) === "frame" ? usualSizes.frame : it.size,
    }));
    const frameSizes = (all: Thing[]) =>
      Object.fromEntries(
        all.filter(({ key }) => kindOf(key) === "frame").map(({ key, size }) => [key, { size }]),
      );
    const arranged = layOut(afresh, spacing).boxes;
    const before = merged(placesOf(things, boxes), frameSizes(things));
    const viewport = flow.getViewport();
    // What has been moved since, in any window, stays.
    const isUnmoved = ([key]: [string, unknown]) => {
      const [now, then] = [flow.getNode(key), arranged.get(key)];
      const frame = things.find((it) => it.key === key)?.within;
      return now && now.parentId === frame && now.position.x === then?.x && now.position.y === then.y;
    };
    const unmoved = () => Object.fromEntries(Object.entries(before).filter(isUnmoved));
    void edit({ places: merged(placesOf(afresh, arranged), frameSizes(afresh)) });
    fit(boundsOf([...onCanvas(afresh, arranged).values()]));
    toast("Arranged.", {
      title: "Undo",
      run: () => Promise.all([edit({ places: unmoved() }), flow.setViewport(viewport, glide())]),
    });
  }
  function resize(factor: number) {
    const sized = selected.map(({ key }) => {
      const [box, least] = [boxes.get(key) as Box, leastSizes[kindOf(key)]];
      const side = (name: "width" | "height") =>
        Math.round(Math.max(least[name], Math.min(box[name] * factor, 4000)));
      return [key, { size: { width: side("width"), height: side("height") } }];
    });
    void edit({ places: Object.fromEntries(sized) });
  }
  const closing = (what: string, wanted: () => string[]) => () =>
    wanted().length > 0 ? close(wanted()) : toast(`There are no ${what}.`);

  const [mayArrange, mayClose] = [may("tasks:control"), may("sessions:control")];
  const closable = [
    ...(mayClose ? ofKind("card", selected) : []),
    ...(mayArrange ? ofKind("sticky", selected) : []),
  ];
  const arrange = { ...keys.arrange, icon: LayoutGrid, run: arrangeAll };
  const closeSelected = closable.length > 0 && { ...keys.close, icon: X, run: () => close(closable) };
  const [only] = selected.length === 1 ? closable : [];
  useCommands([
    mayArrange && things.length > 0 && arrange,
    closeSelected,
    mayArrange && selected.length > 0 && { ...keys.grow, run: () => resize(resizeStep) },
    mayArrange && selected.length > 0 && { ...keys.shrink, run: () => resize(1 / resizeStep) },
    selected.length > 0 && { ...shortcuts.Anywhere.close, unlisted: true, run: () => select(new Set()) },
    !!only && {
      ...shortcuts.Terminal.focus,
      unlisted: true,
      run: () => useAttention.setState({ typing: only }),
    },
    { ...keys.selectAll, icon: ListChecks, run: () => select(new Set(cards)) },
    mayClose && {
      title: "Close finished cards",
      icon: CircleCheck,
      run: closing("finished cards", () => cards.filter((key) => endingOf(key) === "finished")),
    },
    mayClose && {
      title: "Close stopped cards",
      icon: CircleStop,
      run: closing("stopped cards", () => cards.filter((key) => endingOf(key) === "stopped")),
    },
    mayClose && { title: "Close all cards", icon: X, run: closing("cards", () => cards) },
    ...ofKind("frame")
      .map(nameOf)
      .map(
        (name) =>
          mayClose && {
            title: `Close the cards of ${name}`,
            run: closing(`cards in ${name}`, () => cardsOf(name, scope)),
          },
      ),
  ]);
  return { arrange, closeSelected, closable };
}
