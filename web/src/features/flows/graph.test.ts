import { expect, test } from "vitest";
import { positionsOf, renamed, restored, withEdge, withNode, withValues } from "./graph";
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

test("a step comes back with its edges, under a free name, and later edits stay", () => {
  const edited = withValues(renamed(flow, "fix", undefined), "ship", { run: "later" });
  expect(restored(edited, flow, "fix").steps).toMatchObject({
    again: { after: ["test", "fix"] },
    fix: { after: ["test.error"] },
    ship: { run: "later" },
  });
  const taken = withNode(edited, "steps", "command").flow;
  expect(restored(renamed(taken, "command", "fix"), flow, "fix").steps).toMatchObject({
    again: { after: ["test", "fix-2"] },
    fix: { kind: "command" },
    "fix-2": { kind: "agent" },
  });
});
