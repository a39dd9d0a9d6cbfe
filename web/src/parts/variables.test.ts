import { expect, test } from "vitest";
import { variablesIn } from "./variables";

test("variables are read as a shell's profile gives them", () => {
  const lines = [
    'export A="b c"',
    "B = 'x=\"y\"'",
    "",
    'C="say \\"hi\\""',
    "export=it's",
    'D=""',
    'E="a" "b"',
  ];
  expect(variablesIn(lines.join("\n"))).toEqual({
    A: "b c",
    B: 'x="y"',
    C: 'say "hi"',
    export: "it's",
    D: "",
    E: '"a" "b"',
  });
});
