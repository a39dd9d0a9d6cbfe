import type { ISearchOptions } from "@xterm/addon-search";
import type { ITheme } from "@xterm/xterm";
import { ansiColors } from "@/parts/ansi";

export type Scheme = keyof typeof ansiColors;

// xterm.js cannot read CSS variables, so these repeat the tokens.
const tokens = {
  light: { background: "#ffffff", foreground: "#17191f", accent: "#4a55d8", match: "#dde0fa" },
  dark: { background: "#15171b", foreground: "#e8eaee", accent: "#7c8cff", match: "#30365c" },
};

const names = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const colorKeys = [...names.map((name) => name.toLowerCase()), ...names.map((name) => `bright${name}`)];

export function terminalTheme(scheme: Scheme): ITheme {
  const { background, foreground, accent } = tokens[scheme];
  return {
    ...Object.fromEntries(colorKeys.map((key, index) => [key, ansiColors[scheme][index]])),
    background,
    foreground,
    // It has to show on the dark bands that agents paint, whatever the theme.
    cursor: tokens.dark.accent,
    cursorAccent: tokens.dark.background,
    selectionBackground: `${accent}55`,
  };
}

export function matchColors(scheme: Scheme): ISearchOptions["decorations"] {
  const { accent, match } = tokens[scheme];
  return {
    matchBackground: match,
    matchOverviewRuler: accent,
    activeMatchBorder: accent,
    activeMatchColorOverviewRuler: accent,
  };
}
