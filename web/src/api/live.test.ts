import { expect, test, vi } from "vitest";
import { fromTasks, optimistically, useLive } from "./live";
import type { Task } from "./types";

const task = { project: "shop", id: "SHOP-1", status: "backlog" } as Task;

test("two refused changes leave the task as it was", async () => {
  useLive.setState({ tasks: new Map([["shop/SHOP-1", task]]) });
  await Promise.allSettled(
    ["todo", "done"].map((status) => optimistically(task, { status }, Promise.reject(new Error("No")))),
  );
  expect(useLive.getState().tasks.get("shop/SHOP-1")).toBe(task);
});

test("the tasks are gone through once until they change", () => {
  const derive = vi.fn((tasks: Task[]) => tasks.length);
  const size = fromTasks(derive);
  const tasks = new Map([["shop/SHOP-1", task]]);
  expect([size(tasks), size(tasks), size(new Map())]).toEqual([1, 1, 0]);
  expect(derive).toHaveBeenCalledTimes(2);
});
