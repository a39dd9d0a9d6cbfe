import { expect, test } from "vitest";
import { edited, withGiven } from "./draft";
import { changeIn, fieldsOf } from "./fields";

const given = (title: string, description: string) => fieldsOf({ title, description }, undefined);

test("an edit remembers the description that it began with", () => {
  const first = edited({}, { description: "Mine" }, given("", "Old"));
  expect(edited(first, { description: "Mine!" }, given("", "Theirs")).previous).toEqual({
    description: "Old",
  });
});

test("a draft stands while the text passed in is the same, and never hides new text", () => {
  const draft = edited({}, { title: "Edited", description: "Notes", labels: "tax" }, given("One", "Old"));
  expect(withGiven(draft, given("One", "Old"))).toEqual(draft);
  const next = given("Two", "New");
  expect({ ...next, ...withGiven(draft, next) }).toMatchObject({
    title: "Two",
    description: "New\n\nNotes",
    labels: "tax",
  });
});

test("only what was edited is sent, and a branch outlasts other edits", () => {
  const task = { title: "Old", branch: "fix", base: "next", worktree: false };
  expect(changeIn({ title: "New" }, task, undefined)).toEqual({ title: "New" });
  expect(changeIn({ timeLimit: "5" }, task, undefined).options).toMatchObject({
    branch: "fix",
    base: "next",
    timeLimit: 5,
  });
});
