// Finding each thing a place. It depends only on what it is given, so every window comes to the same.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export interface Thing {
  key: string;
  /** The key of the frame that it is in, from whose corner it is measured. */
  within?: string;
  /** The key of the thing that it belongs next to. */
  beside?: string;
  /** Where it has been put, if anywhere. */
  at?: Point;
  /** A frame is larger if what is in it needs that. */
  size: Size;
}

export interface Spacing {
  gap: number;
  /** Between a thing and those that belong next to it. */
  reach: number;
  /** Inside a frame, at its sides and under its title. */
  margin: number;
  head: number;
}

export interface Layout {
  boxes: Map<string, Box>;
  /** The things that had no place, and those that had to make room for them. */
  found: Set<string>;
}

/** What is laid out afresh comes to about the shape of a screen. */
const aspect = 1.7;

export function layOut(things: Thing[], spacing: Spacing): Layout {
  const layout: Layout = { boxes: new Map(), found: new Set() };
  const members = Map.groupBy(things, ({ within }) => within);

  /** Lays out what is in it. Says how large that is, and whether anything in it has moved. */
  function fill(frame: string | undefined): Size & { hasChanged: boolean } {
    const room = new Room(spacing, frame ? { x: spacing.margin, y: spacing.head } : undefined);
    const grown: string[] = [];
    const sized = (members.get(frame) ?? []).map((thing) => {
      if (!members.has(thing.key)) return thing;
      const { width, height, hasChanged } = fill(thing.key);
      if (hasChanged) grown.push(thing.key);
      return {
        ...thing,
        size: { width: Math.max(width, thing.size.width), height: Math.max(height, thing.size.height) },
      };
    });
    for (const { key, at, size } of sized) if (at) room.boxes.set(key, { ...at, ...size });
    for (const key of grown) room.pushAwayFrom(key);
    room.add(sized.filter(({ at }) => !at));
    for (const [key, box] of room.boxes) layout.boxes.set(key, box);
    for (const key of room.moved) layout.found.add(key);
    const { x, y, width, height } = boundsOf([...room.boxes.values()]);
    const hasChanged = room.moved.size + grown.length > 0;
    return { width: x + width + spacing.margin, height: y + height + spacing.margin, hasChanged };
  }
  fill(undefined);
  return layout;
}

/** One frame's inside, or the canvas itself. */
class Room {
  readonly boxes = new Map<string, Box>();
  readonly moved = new Set<string>();
  /** The corners next to a box that no other box covers. Those are few, however many boxes there are. */
  private corners: Point[] = [];

  constructor(
    private readonly spacing: Spacing,
    /** A frame's top left, beyond which nothing goes. */
    private readonly start: Point | undefined,
  ) {}

  add(things: Thing[]) {
    if (things.length === 0) return;
    const origin = this.start ?? boundsOf([...this.boxes.values()]);
    this.noteCorners([{ x: origin.x, y: origin.y }], [...this.boxes.values()]);
    const keys = new Set(things.map(({ key }) => key));
    const followers = Map.groupBy(things, ({ beside }) => beside);
    // Those that follow each other in a ring come last, and are then taken as they come.
    for (const thing of [...things.filter(({ beside }) => !beside || !keys.has(beside)), ...things]) {
      if (this.boxes.has(thing.key)) continue;
      const family = this.family(thing, followers, new Set(this.boxes.keys()));
      const size = boundsOf([...family.values()]);
      const leader = this.boxes.get(thing.beside ?? "");
      const { x, y } = leader ? this.spotBeside(leader, size) : this.freeSpot(origin, size);
      for (const [key, box] of family) this.put(key, { ...box, x: x + box.x, y: y + box.y });
      if (leader) for (const key of family.keys()) this.pushAwayFrom(key);
      this.noteCorners(
        [],
        [...family.keys()].flatMap((key) => this.boxes.get(key) ?? []),
      );
    }
  }

  /** What it covers goes to the right, and takes along what that then covers. */
  pushAwayFrom(first: string) {
    const pushing = [first];
    for (const key of pushing) {
      const box = this.boxes.get(key);
      if (!box) continue;
      for (const [otherKey, other] of this.boxes) {
        if (otherKey === key || otherKey === first || !overlap(box, other)) continue;
        this.put(otherKey, { ...other, x: box.x + box.width + this.spacing.gap });
        pushing.push(otherKey);
      }
    }
  }

  private put(key: string, box: Box) {
    this.boxes.set(key, box);
    this.moved.add(key);
  }

  /** A thing at the corner, with its followers one under the other to its right, and theirs likewise. */
  private family({ key, size }: Thing, followers: Map<string | undefined, Thing[]>, placed: Set<string>) {
    const family = new Map<string, Box>([[key, { x: 0, y: 0, ...size }]]);
    placed.add(key);
    let y = 0;
    for (const follower of followers.get(key) ?? []) {
      if (placed.has(follower.key)) continue;
      const own = this.family(follower, followers, placed);
      for (const [key, box] of own)
        family.set(key, { ...box, x: box.x + size.width + this.spacing.reach, y: box.y + y });
      y += boundsOf([...own.values()]).height + this.spacing.gap;
    }
    return family;
  }

  /** With no room on any side, it is the right, which others then have to leave. */
  private spotBeside({ x, y, width, height }: Box, size: Size): Point {
    const { gap, reach } = this.spacing;
    const right = { x: x + width + reach, y };
    const others = [
      { x: right.x, y: y + height + gap },
      { x, y: y + height + gap },
      { x: x - size.width - reach, y },
      { x, y: y - size.height - gap },
    ];
    return [right, ...others].find((spot) => this.isFree(spot, size)) ?? right;
  }

  private freeSpot(origin: Point, size: Size): Point {
    const spread = ({ x, y }: Point) =>
      Math.max((x + size.width - origin.x) / aspect, y + size.height - origin.y);
    const nearest = this.corners.toSorted((a, b) => spread(a) - spread(b) || a.y - b.y || a.x - b.x);
    const all = () => boundsOf([...this.boxes.values()]);
    return (
      nearest.find((spot) => this.isFree(spot, size)) ?? {
        x: origin.x,
        y: all().y + all().height + this.spacing.gap,
      }
    );
  }

  private isFree({ x, y }: Point, { width, height }: Size): boolean {
    if (this.start && (x < this.start.x || y < this.start.y)) return false;
    const air = this.spacing.gap / 2;
    const wanted = { x: x - air, y: y - air, width: width + 2 * air, height: height + 2 * air };
    for (const box of this.boxes.values()) if (overlap(box, wanted)) return false;
    return true;
  }

  private noteCorners(others: Point[], added: Box[]) {
    const { gap } = this.spacing;
    const next = added.flatMap(({ x, y, width, height }) => [
      { x: x + width + gap, y },
      { x, y: y + height + gap },
    ]);
    this.corners = [
      ...this.corners.filter(
        (corner) => !added.some((box) => overlap(box, { ...corner, width: 1, height: 1 })),
      ),
      ...[...others, ...next].filter((corner) => this.isFree(corner, { width: 1, height: 1 })),
    ];
  }
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function middleOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function boundsOf(boxes: Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

/** Measured from the canvas's own corner. Each frame must come before what is in it. */
export function onCanvas(things: Thing[], boxes: Map<string, Box>): Map<string, Box> {
  const whole = new Map<string, Box>();
  for (const { key, within = "" } of things) {
    const [box, frame = { x: 0, y: 0 }] = [boxes.get(key), whole.get(within)];
    if (box) whole.set(key, { ...box, x: box.x + frame.x, y: box.y + frame.y });
  }
  return whole;
}
