import { expect, test } from "vitest";
import { type Box, boundsOf, layOut, onCanvas, overlap, type Thing } from "./geometry";

const spacing = { gap: 10, reach: 20, margin: 5, head: 15 };
const size = { width: 100, height: 60 };

function faultsOf(things: Thing[], boxes: Map<string, Box>): string[] {
  return things.flatMap(({ key, within }) => {
    const [box, frame] = [boxes.get(key) as Box, boxes.get(within ?? "")];
    const covered = things.filter(
      (it) => it.key < key && it.within === within && overlap(box, boxes.get(it.key) as Box),
    );
    const sticksOut =
      frame &&
      (box.x < 0 || box.y < 0 || box.x + box.width > frame.width || box.y + box.height > frame.height);
    return [...covered.map((it) => `${key} covers ${it.key}`), ...(sticksOut ? [`${key} sticks out`] : [])];
  });
}

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  "things that come one by one cover nothing and stay in their frames (seed %i)",
  (seed) => {
    const random = (below: number) => {
      seed = (seed * 48271) % 2147483647;
      return seed % below;
    };
    let things: Thing[] = [];
    for (let number = 0; number < 80; number++) {
      const pick = (kind: string) => things.filter(({ key }) => key.startsWith(kind))[random(8)]?.key;
      const key = `${random(6) ? "card" : "frame"} ${number}`;
      things.push({
        key,
        within: pick("frame"),
        beside: pick("card"),
        size: { width: 50 + random(200), height: 40 + random(100) },
      });
      const { boxes, found } = layOut(things, spacing);
      expect(faultsOf(things, boxes)).toEqual([]);
      for (const { key, at } of things)
        if (!found.has(key)) expect(boxes.get(key)).toMatchObject(at ?? { x: "none" });
      things = things.map((it) => ({
        ...it,
        at: { x: boxes.get(it.key)?.x ?? 0, y: boxes.get(it.key)?.y ?? 0 },
      }));
      expect(layOut(things, spacing)).toEqual({ boxes, found: new Set() });
    }
    const afresh = things.map((it) => ({ ...it, at: undefined }));
    expect(faultsOf(afresh, layOut(afresh, spacing).boxes)).toEqual([]);
  },
);

test("children are to the right of their parent, one under the other", () => {
  const things = [
    { key: "a" },
    { key: "other" },
    { key: "b", beside: "a" },
    { key: "c", beside: "a" },
    { key: "d", beside: "b" },
  ];
  const { boxes } = layOut(
    things.map((it) => ({ ...it, size })),
    spacing,
  );
  expect(["a", "b", "c", "d"].map((key) => [boxes.get(key)?.x, boxes.get(key)?.y])).toEqual([
    [0, 0],
    [120, 0],
    [120, 70],
    [240, 0],
  ]);
});

test("a child whose parent is hemmed in gets the place to its right, and the rest of that row moves on", () => {
  const grid = [0, 1, 2].flatMap((row) =>
    [0, 1, 2].map((column) => ({ key: `${row}${column}`, size, at: { x: column * 110, y: row * 70 } })),
  );
  const { boxes, found } = layOut([...grid, { key: "child", beside: "11", size }], spacing);
  expect(boxes.get("child")).toMatchObject({ x: 230, y: 70 });
  expect([...found]).toEqual(["child", "12"]);
});

test("a thousand things take the shape of a screen, and a ring of followers is no trouble", () => {
  const things = Array.from({ length: 1000 }, (_, number) => ({
    key: `${number}`,
    size,
    beside: ["1", "0"][number],
  }));
  const { width, height } = boundsOf([...onCanvas(things, layOut(things, spacing).boxes).values()]);
  expect(width / height).toBeCloseTo(1.7, 0);
  expect(width * height).toBeLessThan(1100 * 110 * 70);
});
