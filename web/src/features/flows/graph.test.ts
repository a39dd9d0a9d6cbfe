import { expect, test } from "vitest";
import { positionsOf, renamed, withEdge, withNode } from "./graph";
import type { Definition } from "./kinds";

const flow: Definition = {
  triggers: { night: { kind: "daily" } },
  steps: {
    again: { kind: "command", after: ["fix", "test"], in: "fix" },
    fix: { kind: "agent", after: ["test.error"] },
    ship: { kind: "command", after: ["test"] },
    test: { kind: "command" },
  },
};

test("each step lies below what leads to it, and on no other, in a cycle too", () => {
  const rows = Object.fromEntries([...positionsOf(flow)].map(([id, [, y]]) => [id, y / 148]));
  expect(rows).toEqual({ night: 0, test: 1, fix: 2, ship: 2, again: 3 });
  const cycle = { ...flow, steps: { ...flow.steps, test: { kind: "command" as const, after: ["again"] } } };
  for (const it of [cycle, withNode(withNode(flow, "steps", "agent").flow, "triggers", "daily").flow]) {
    const positions = [...positionsOf(it).values()].map(String);
    expect(new Set(positions).size).toBe(positions.length);
  }
});

test("what names a step follows its new name, and removing one moves nothing to the start or the checkout", () => {
  expect(renamed(renamed(flow, "test", "check"), "fix", "mend").steps).toMatchObject({
    again: { after: ["mend", "check"], in: "mend" },
    mend: { after: ["check.error"] },
  });
  expect(renamed(flow, "fix", undefined).steps?.again).toEqual({
    kind: "command",
    after: ["test"],
    in: "fix",
  });
  const without = renamed(flow, "test", undefined);
  expect(without.steps?.ship?.after).toEqual(["test"]);
  expect(withEdge(without, "fix", "ship", true).steps?.ship?.after).toEqual(["fix"]);
});
