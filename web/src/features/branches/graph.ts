// Lays commits out in lanes, one row each.

interface Commit {
  id: string;
  parents: string[];
}

export interface Line {
  lane: number;
  colour: number;
}

/** A commit's dot, and the lines in its row. */
export interface Row extends Line {
  /** From the top of the row to the dot. */
  arriving: Line[];
  /** From the dot to the bottom. */
  leaving: Line[];
  /** From top to bottom. */
  passing: Line[];
}

/** No commit may come before one of its children. The first lane and colour are kept for `baseTip`. */
export function layOut(commits: Commit[], baseTip: string | undefined): Row[] {
  // Each lane that is in use leads down to one commit.
  const lanes: ({ awaits: string; colour: number } | undefined)[] = [];
  const first = commits.some(({ id }) => id === baseTip) ? 1 : 0;
  let colours = first;
  const inUse = () => lanes.flatMap((it, lane) => (it ? [{ ...it, lane }] : []));
  const line = ({ lane, colour }: Line) => ({ lane, colour });
  function fresh(taken?: number): Line {
    let lane = first;
    while (lanes[lane] || lane === taken) lane++;
    return { lane, colour: colours++ };
  }

  return commits.map(({ id, parents }) => {
    const above = inUse();
    const arriving = above.filter(({ awaits }) => awaits === id).map(line);
    const passing = above.filter(({ awaits }) => awaits !== id).map(line);
    const dot = id === baseTip ? { lane: 0, colour: 0 } : (arriving[0] ?? fresh());
    for (const { lane } of arriving) lanes[lane] = undefined;
    const leaving = [...new Set(parents)].map((parent, index) => {
      // Sharing a lane keeps twenty branches off one commit from being twenty lanes wide.
      const shared = inUse().find(({ awaits, lane }) => awaits === parent && (index > 0 || lane < dot.lane));
      if (shared) return { lane: shared.lane, colour: index > 0 ? shared.colour : dot.colour };
      const own = index > 0 ? fresh(dot.lane) : dot;
      lanes[own.lane] = { awaits: parent, colour: own.colour };
      return own;
    });
    return { ...dot, arriving, leaving, passing };
  });
}
