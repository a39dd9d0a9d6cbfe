import { expect, test } from "vitest";
import { textOf, valueIn } from "./setting-text";

test.each([
  ["arguments", ["--model", "small one", "it's", ""]],
  ["list", ["git status", "edit: src/**"]],
  ["pairs", { A: "1=2", B: '"quoted"', C: " spaced ", D: "" }],
  ["number", 1.25],
  ["text", "007"],
] as const)("a field of the kind %s gives back what it was filled with", (type, value) => {
  const kind = { type } as Parameters<typeof textOf>[0];
  expect(valueIn(kind, textOf(kind, value))).toEqual(value);
});

test("a number may have a decimal comma, but a comma between thousands is not taken for one", () => {
  const kind = { type: "number", least: 0, whole: false } as const;
  expect(["1,5", "1,000", " "].map((text) => valueIn(kind, text))).toEqual([1.5, "1,000", null]);
});
