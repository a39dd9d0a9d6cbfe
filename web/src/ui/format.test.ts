import { expect, test } from "vitest";
import { ago, count, duration } from "./format";

test.each([
  [-3, "0s", "just now"],
  [59.9, "59s", "just now"],
  [60, "1m", "1m ago"],
  [3600, "1h", "1h ago"],
  [3900, "1h 5m", "1h ago"],
  [200_000, "2d", "2d ago"],
])("%d seconds read as %s and %s", (seconds, length, past) => {
  expect([duration(seconds), ago(seconds)]).toEqual([length, past]);
});

test("only one thing is singular", () => {
  expect([0, 1, 5000].map((number) => count(number, "file"))).toEqual(["0 files", "1 file", "5,000 files"]);
});
