import { useSyncExternalStore } from "react";
import { readStored, subscribeToStored, useStored } from "./stored";

export type Theme = "automatic" | "light" | "dark";

export const themes: { value: Theme; label: string }[] = [
  { value: "automatic", label: "Automatic" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function followTheme() {
  const apply = () => {
    document.documentElement.dataset.theme = readStored<Theme>("theme") ?? "automatic";
  };
  apply();
  subscribeToStored(apply);
}

export function useTheme() {
  return useStored<Theme>("theme", "automatic");
}

function subscribeToSystem(listener: () => void) {
  systemIsDark.addEventListener("change", listener);
  return () => systemIsDark.removeEventListener("change", listener);
}

/** The theme in effect, for what CSS does not paint. */
export function useColorScheme(): "light" | "dark" {
  const [theme] = useTheme();
  const dark = useSyncExternalStore(subscribeToSystem, () => systemIsDark.matches);
  if (theme !== "automatic") return theme;
  return dark ? "dark" : "light";
}
