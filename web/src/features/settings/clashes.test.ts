import { expect, test } from "vitest";
import { allShortcuts } from "@/ui/shortcuts";
import { clashesOf } from "./clashes";

function clashes(name: string, keys: string) {
  const shortcut = allShortcuts.find((it) => it.keys === name);
  return shortcut && clashesOf(shortcut, { [name]: keys }).map((it) => it.title);
}

test("keys clash with those that work on the same screen, and with the start of a sequence", () => {
  expect(clashes("canvas_fit", "N")).toEqual(["New task"]);
  expect(clashes("canvas_fit", "W")).toContain("New shell card");
  expect(clashes("canvas_fit", "N F")).toEqual(["New task"]);
  expect(clashes("task_merge", "J")).toEqual(["Next item"]);
  expect(clashes("task_merge", "8")).toEqual(["Pick an option of a question"]);
  expect(clashes("canvas_fit", "J")).toEqual([]);
  expect(clashes("canvas_fit", "")).toEqual([]);
});

test("no usual key of Anywhere is another shortcut's, or the start of one", () => {
  for (const one of allShortcuts.filter(({ group }) => group === "Anywhere")) {
    const sharing = allShortcuts.filter(({ usualKeys }) =>
      [`${usualKeys} `.startsWith(`${one.usualKeys} `), one.usualKeys.startsWith(`${usualKeys} `)].includes(
        true,
      ),
    );
    expect(sharing).toEqual([one]);
  }
});
