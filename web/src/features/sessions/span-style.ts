import type { CSSProperties } from "react";
import type { Span } from "@/api/types";
import { ansiColors } from "@/parts/ansi";

/** A colour keeps its hue, and is made as light or dark as it takes to be read on a card. */
export function spanStyle({ fg, bg, bold, dim }: Span): CSSProperties {
  const [light, dark] = [fg && cssColor(fg, "light"), fg && cssColor(fg, "dark")];
  const readable = `light-dark(oklch(from ${light} min(l, 0.46) c h), oklch(from ${dark} max(l, 0.74) c h))`;
  return {
    color: fg ? readable : dim && !bg ? "var(--muted)" : undefined,
    background: bg ? `color-mix(in srgb, ${cssColor(bg, "dark")} 12%, transparent)` : undefined,
    fontWeight: bold ? 600 : undefined,
  };
}

/** From "#rrggbb" or an index into xterm's palette: 16 named colours, a cube of 216, and 24 greys. */
export function cssColor(color: string, scheme: keyof typeof ansiColors): string {
  if (color.startsWith("#")) return color;
  const index = Number(color);
  const named = ansiColors[scheme][index];
  if (named) return named;
  const level = (step: number) => {
    const digit = Math.floor((index - 16) / step) % 6;
    return index >= 232 ? 8 + 10 * (index - 232) : digit && 55 + 40 * digit;
  };
  return `rgb(${level(36)} ${level(6)} ${level(1)})`;
}
