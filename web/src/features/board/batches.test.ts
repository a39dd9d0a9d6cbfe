import { expect, test } from "vitest";
import type { Task } from "@/api/types";
import { cardsAmong } from "./batches";

const task = (id: string, more: object = {}) => ({ project: "shop", id, archived: false, ...more }) as Task;
const batch = { batch: { total: 2 } };
const cards = (tasks: Task[], matches: (task: Task) => boolean) =>
  cardsAmong(tasks, matches).map(({ id }) => id);

test("a batch's tasks share its card, and any other subtask has its own", () => {
  const tasks = [task("A", batch), task("B", { parent: "A" }), task("C"), task("D", { parent: "C" })];
  expect(cards(tasks, () => true)).toEqual(["A", "C", "D"]);
  expect(cards(tasks, ({ id }) => id === "B")).toEqual(["A"]);
});

test("the archive has a batch with its tasks, and a task that was archived by itself", () => {
  const tasks = [
    task("A", { ...batch, archived: true }),
    task("B", { parent: "A" }),
    task("C", batch),
    task("D", { parent: "C", archived: true }),
  ];
  expect(cards(tasks, ({ archived }) => archived)).toEqual(["A", "D"]);
  expect(cards(tasks, ({ archived }) => !archived)).toEqual(["C"]);
});

test("a task with an open run has its own card once its batch is finished or archived", () => {
  const running = task("B", { parent: "A", run: { phase: "working" } });
  const onBoard = (state: object) =>
    cards([task("A", { ...batch, ...state }), running], ({ archived }) => !archived);
  expect(onBoard({})).toEqual(["A"]);
  expect(onBoard({ finished: true })).toEqual(["A", "B"]);
  expect(onBoard({ archived: true })).toEqual(["B"]);
});
