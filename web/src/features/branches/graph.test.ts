import { expect, test } from "vitest";
import { layOut } from "./graph";

/** "m:a,b" is the commit m with the parents a and b. */
function rows(history: string, baseTip?: string) {
  const commits = history.split(" ").map((commit) => {
    const [id = "", parents] = commit.split(":");
    return { id, parents: parents?.split(",") ?? [] };
  });
  return layOut(commits, baseTip);
}
const lanes = (lines: { lane: number }[] = []) => lines.map(({ lane }) => lane);

test("the base keeps the first lane through a merge, whatever is newer", () => {
  const [task, merge, side, , root] = rows("t:m m:a,s s:r a:r r", "m");
  expect([task?.lane, merge?.lane, side?.lane, root?.lane]).toEqual([1, 0, 1, 0]);
  expect(lanes(merge?.arriving)).toEqual([1]);
  expect(lanes(merge?.leaving)).toEqual([0, 1]);
  expect(lanes(side?.passing)).toEqual([0]);
  expect(lanes(root?.arriving)).toEqual([0, 1]);
  expect(root?.leaving).toEqual([]);
  expect(side?.colour).not.toBe(task?.colour);
});

test("many branches off one commit share a lane", () => {
  expect(lanes(rows("a:r b:r c:r d:r r", "r"))).toEqual([1, 2, 2, 2, 0]);
});

test("no lane is kept for a base that is out of sight", () => {
  expect(lanes(rows("a:b b:c", "z"))).toEqual([0, 0]);
});
