import { expect, test } from "vitest";
import { cssColor } from "./span-style";

test.each([
  ["1", "#ff7a7a"],
  ["16", "rgb(0 0 0)"],
  ["208", "rgb(255 135 0)"],
  ["231", "rgb(255 255 255)"],
  ["244", "rgb(128 128 128)"],
  ["#0a141e", "#0a141e"],
])("the colour %s is %s", (color, css) => {
  expect(cssColor(color, "dark")).toBe(css);
});
