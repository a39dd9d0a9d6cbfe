import { expect, test } from "vitest";
import { placed, shader } from "./calendar";

test("a week starts on Monday", () => {
  const cells = placed(["2026-01-03", "2026-01-04", "2026-01-05"].map((date) => ({ date })));
  expect(cells.map(({ column, row }) => `${column},${row}`)).toEqual(["0,5", "0,6", "1,0"]);
});

test("only an empty day has no shade, and a huge one leaves the others apart", () => {
  const values = [0, 1, 2, 3, 1e9];
  expect(values.map(shader(values))).toEqual([0, 1, 2, 3, 4]);
  expect(shader([0])(0)).toBe(0);
});
