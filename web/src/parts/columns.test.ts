import { expect, test } from "vitest";
import { columnsOf } from "./columns";

const project = (...statuses: [string, string][]) => ({
  statuses: statuses.map(([id, name]) => ({ id, name, color: "" })),
});
const names = (...args: Parameters<typeof columnsOf>) => columnsOf(...args).map(({ name }) => name);

test("default names become ours, and chosen names stay", () => {
  expect(names([project(["todo", "Todo"], ["in_progress", "Doing"], ["qa", ""])])).toEqual([
    "Queued",
    "Doing",
    "qa",
  ]);
});

test("another project's column goes after the one that it follows there", () => {
  const [plain, tested] = [project(["a", "A"], ["z", "Z"]), project(["a", "A"], ["qa", "QA"], ["z", "Z"])];
  expect(names([plain, tested])).toEqual(["A", "QA", "Z"]);
});

test("a status that no project knows gets a column", () => {
  expect(names([project(["a", "A"])], ["a", "someday"])).toEqual(["A", "someday"]);
});
