import { isMac, keysOf, type Shortcut, useOwnKeys } from "./shortcuts";

/** Keys as this keyboard labels them: `Mod+K` is "Ctrl K" or "⌘ K", and `O I` is "O then I". */
export function labelOf(keys: string): string {
  return keys
    .replace(" ", " then ")
    .replaceAll("Mod", isMac ? "⌘" : "Ctrl")
    .replace(/(?<=\S)\+(?=\S)/g, " ");
}

export function Keys({ keys }: { keys: string }) {
  const label = useOwnKeys((own) => labelOf(keysOf(keys, own)));
  return label && <kbd>{label}</kbd>;
}

/** For a `title`. */
export function titleWithKeys({ title, keys }: Shortcut): string {
  return keysOf(keys) ? `${title} (${labelOf(keysOf(keys))})` : title;
}

/** As shortcuts name it. Nothing for a modifier by itself. */
export function keyName({
  key,
  code,
  ctrlKey,
  metaKey,
  altKey,
  shiftKey,
}: KeyboardEvent): string | undefined {
  // Autofill sends key events that have no key.
  if (!key || ["Shift", "Control", "Alt", "AltGraph", "Meta"].includes(key)) return undefined;
  // AltGr, and Option on a Mac, type signs such as `[`. Option with a letter may also type a stray one.
  const isSign = altKey && /^[!-/:-@[-`{-~]$/.test(key) && (isMac ? !metaKey && !ctrlKey : ctrlKey);
  if (isSign) return key;
  const typed = (isMac && altKey && /^Key(.)$/.exec(code)?.[1]) || key;
  const name = { Escape: "Esc", " ": "Space" }[typed] ?? typed.replace(/^[a-z]$/, (it) => it.toUpperCase());
  const showsShift = shiftKey && /^[A-Z]/.test(name);
  return [(ctrlKey || metaKey) && "Mod", altKey && "Alt", showsShift && "Shift", name]
    .filter(Boolean)
    .join("+");
}

/** For the shortcuts that work in a field or a terminal. Keys that type something cannot be theirs. */
export function isPressed({ keys }: Shortcut, event: KeyboardEvent): boolean {
  const own = keysOf(keys);
  const isTyped = !/^((Mod|Alt)\+\S+|(Shift\+)?F\d+)$/.test(own);
  return keyName(event) === (isTyped ? keysOf(keys, {}) : own);
}
