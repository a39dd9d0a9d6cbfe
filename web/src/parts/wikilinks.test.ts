import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { linkedNote, remarkWikilinks } from "./wikilinks";

function links(text: string) {
  const html = renderToStaticMarkup(
    createElement(ReactMarkdown, { remarkPlugins: [remarkGfm, remarkWikilinks] }, text),
  );
  return [...html.matchAll(/<a href="(.*?)">(.*?)<\/a>/g)].map(([, href = "", label]) => [
    linkedNote(href),
    label,
  ]);
}

test("a wikilink names its note in any case, and may have a label, also in a table", () => {
  expect(links("[[Time-Zones]], [[ money | the rule ]]")).toEqual([
    ["time-zones", "Time-Zones"],
    ["money", "the rule"],
  ]);
  expect(links("| a |\n|---|\n| [[money\\|cents]] |")).toEqual([["money", "cents"]]);
});

test("code, and what could be no note's id, stay text", () => {
  expect(links("`[[a]]` [[../b]] [[ -f c ]]\n\n    [[d]]\n\n```\n[[e]]")).toEqual([]);
});
