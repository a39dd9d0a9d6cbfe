import type { ISearchOptions } from "@xterm/addon-search";
import type { ITerminalOptions, ITheme } from "@xterm/xterm";
import { useMemo } from "react";
import { ansiColors } from "@/parts/ansi";
import { useAppearance, useColorScheme } from "@/ui/appearance";

export type Scheme = keyof typeof ansiColors;

// xterm.js cannot read CSS variables, so these repeat the tokens.
const tokens = {
  light: { accent: "#4a55d8", match: "#dde0fa" },
  dark: { accent: "#7c8cff", match: "#30365c" },
};

/** Ethan Schoonover's palette. */
const solarized = [
  ...["#073642", "#dc322f", "#859900", "#b58900", "#268bd2", "#d33682", "#2aa198", "#eee8d5"],
  ...["#002b36", "#cb4b16", "#586e75", "#657b83", "#839496", "#6c71c4", "#93a1a1", "#fdf6e3"],
];

const themes = {
  light: { scheme: "light", background: "#ffffff", foreground: "#17191f", colors: ansiColors.light },
  dark: { scheme: "dark", background: "#15171b", foreground: "#e8eaee", colors: ansiColors.dark },
  solarized_light: { scheme: "light", background: "#fdf6e3", foreground: "#586e75", colors: solarized },
  solarized_dark: { scheme: "dark", background: "#002b36", foreground: "#93a1a1", colors: solarized },
} as const;

const names = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const colorKeys = [...names.map((name) => name.toLowerCase()), ...names.map((name) => `bright${name}`)];

/** What the settings say of terminals: the options of one, and the style of what is around it. */
export function useTerminalLook() {
  const {
    terminal_theme: chosen,
    terminal_font_size: fontSize,
    terminal_line_height: lineHeight,
  } = useAppearance();
  const page = useColorScheme();
  const name = chosen === "automatic" ? page : chosen;
  return useMemo(() => {
    const { scheme, background, foreground, colors } = themes[name];
    const theme: ITheme = {
      ...Object.fromEntries(colorKeys.map((key, index) => [key, colors[index]])),
      background,
      foreground,
      // It has to show on the dark bands that agents paint, whatever the theme.
      cursor: tokens.dark.accent,
      cursorAccent: themes.dark.background,
      selectionBackground: `${tokens[scheme].accent}55`,
    };
    const options: ITerminalOptions = { theme, fontSize, lineHeight };
    return { scheme, options, style: { colorScheme: scheme, background } };
  }, [name, fontSize, lineHeight]);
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
