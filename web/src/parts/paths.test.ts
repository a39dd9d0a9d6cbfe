import { expect, test } from "vitest";
import { isInFolder } from "./paths";

test("a path is in a folder by whole names, with either separator", () => {
  expect(isInFolder("/code/shop", "/code/shop")).toBe(true);
  expect(isInFolder("/code/shopping", "/code/shop")).toBe(false);
  expect(isInFolder("C:\\code\\shop\\web", "C:\\code\\shop")).toBe(true);
  expect(isInFolder("/code", null)).toBe(false);
});
