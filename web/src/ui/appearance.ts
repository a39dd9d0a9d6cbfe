// How the page looks. This browser keeps a copy of the settings, so that the first paint is right too.

import { useSyncExternalStore } from "react";
import { readStored, subscribeToStored, useStored, writeStored } from "./stored";

export interface Appearance {
  theme: "automatic" | "light" | "dark";
  accent: string;
  size: number;
  typeface: string;
  terminal_font_size: number;
  terminal_theme: "automatic" | "light" | "dark" | "solarized_light" | "solarized_dark";
  terminal_line_height: number;
}

/** Until the daemon has been heard. */
const unknown: Appearance = {
  theme: "automatic",
  accent: "",
  size: 100,
  typeface: "",
  terminal_font_size: 13,
  terminal_theme: "automatic",
  terminal_line_height: 1,
};

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function currentAppearance(): Appearance {
  return readStored<Appearance>("appearance") ?? unknown;
}

export function setAppearance(appearance: Partial<Appearance>) {
  const whole = { ...unknown, ...appearance };
  if (JSON.stringify(whole) !== JSON.stringify(currentAppearance())) writeStored("appearance", whole);
}

export function followAppearance() {
  let applied: Appearance | undefined;
  function apply() {
    if (applied === currentAppearance()) return;
    applied = currentAppearance();
    const { theme, accent, typeface, size } = applied;
    Object.assign(document.documentElement.dataset, { theme, accent, typeface });
    // The build turns the style sheets' pixels into rem.
    document.documentElement.style.setProperty("--size", `${size}%`);
  }
  apply();
  subscribeToStored(apply);
}

export function useAppearance(): Appearance {
  return useStored("appearance", unknown)[0];
}

/** How many pixels one of the style sheets' pixels is. */
export function useScale(): number {
  useAppearance();
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
}

function subscribeToSystem(listener: () => void) {
  systemIsDark.addEventListener("change", listener);
  return () => systemIsDark.removeEventListener("change", listener);
}

/** The theme in effect, for what CSS does not paint. */
export function useColorScheme(): "light" | "dark" {
  const { theme } = useAppearance();
  const dark = useSyncExternalStore(subscribeToSystem, () => systemIsDark.matches);
  if (theme !== "automatic") return theme;
  return dark ? "dark" : "light";
}
