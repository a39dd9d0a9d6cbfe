import { expect, test } from "vitest";
import { highlight } from "./highlight";
import { pairUp, parseHunks } from "./patch";
import { findLine } from "./rows";

function hunksOf(...lines: string[]) {
  const count = (other: string) => lines.filter((line) => !line.startsWith(other) && line[0] !== "\\").length;
  const header = `@@ -7,${count("+")} +9,${count("-")} @@ function total() {`;
  return parseHunks(`diff --git a/x b/x\n--- a/x\n+++ b/x\n${header}\n${lines.join("\n")}\n`);
}

const linesOf = (...lines: string[]) => hunksOf(...lines).flatMap((hunk) => hunk.lines);

test("lines are numbered on their own sides, even those that look like headers", () => {
  const hunks = hunksOf(" same", "--- a/y", "+++ b/y", "+@@ end", "\\ No newline at end of file");
  expect(hunks.map((hunk) => hunk.header)).toEqual(["@@ -7,2 +9,3 @@ function total() {"]);
  expect(hunks[0]?.lines.map((line) => [line.old, line.new, line.text, line.note])).toEqual([
    [7, 9, "same", undefined],
    [8, undefined, "-- a/y", undefined],
    [undefined, 10, "++ b/y", undefined],
    [undefined, 11, "@@ end", "no newline at the end"],
  ]);
});

test("a very long line is cut, and keeps the rest", () => {
  const [line] = linesOf(`+${"x".repeat(5000)}`);
  expect([line?.text.length, line?.rest?.length]).toEqual([2000, 3000]);
});

test("removed lines stand beside the added ones that follow them", () => {
  const pairs = pairUp(linesOf("+a", "-b", "-c", "+d", " e", "-f", "+g", "+h"));
  expect(pairs.map((pair) => pair.map((line) => line?.text ?? "_").join(""))).toEqual(
    "_a bd c_ ee fg _h".split(" "),
  );
});

test.each([
  ["stays where it is among twins", ["+}", "+}"], 10],
  ["follows its line when that moves", ["+a", "+b", "+}"], 11],
  ["is not guessed between twins", ["+}", "+a", "+}"], undefined],
  ["is not put on the other side", ["-}", "+a"], undefined],
])("a comment %s", (_, lines, expected) => {
  const draft = { id: "1", path: "x", side: "new", line: 10, code: "}" } as const;
  expect(findLine(draft, linesOf(...lines))?.new).toBe(expected);
});

test("highlighting spans lines, marks the changed word and keeps the text", () => {
  const hunks = hunksOf(" /* one", " two */", "-return price * 2;", "+return price * 30;");
  const tokens = highlight("src/total.ts", hunks);
  expect(tokens.map((line) => line.map(({ text }) => text).join(""))).toEqual(
    hunks[0]?.lines.map(({ text }) => text),
  );
  expect(tokens[1]).toEqual([{ text: "two */", kind: "hljs-comment" }]);
  expect(tokens.flat().filter(({ isChanged }) => isChanged)).toEqual(
    ["2", "30"].map((text) => ({ text, kind: "hljs-number", isChanged: true })),
  );
});
