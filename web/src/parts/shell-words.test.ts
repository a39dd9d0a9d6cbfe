import { expect, test } from "vitest";
import { joinWords, splitWords } from "./shell-words";

test("a line is split as a shell would, and nothing is expanded", () => {
  const words = ["--name=a b", 'say "hi"', "it's", "", "$HOME", "a\\b"];
  expect(splitWords(String.raw` --name='a b' "say \"hi\"" it\'s '' $HOME "a\b"`)).toEqual(words);
  expect(splitWords(joinWords(words))).toEqual(words);
});

test("an open quote is refused", () => {
  expect(() => splitWords("--name 'a b")).toThrow("A quote is not closed");
});
