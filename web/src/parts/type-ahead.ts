// What is typed between asking for a card or a note and its taking the focus. It is not shortcuts.

const patienceMilliseconds = 10_000;

let held: { keys: KeyboardEvent[]; listening: AbortController } | undefined;

/** A click ends the hold, unless it is on `awaited`. What it returns ends this hold, but no later one. */
export function holdKeys(awaited?: Element | null) {
  takeHeldKeys();
  const own: typeof held = { keys: [], listening: new AbortController() };
  held = own;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") return void takeHeldKeys();
    if (event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    own.keys.push(event);
  };
  const options = { capture: true, signal: own.listening.signal };
  addEventListener("keydown", onKeyDown, options);
  addEventListener(
    "pointerdown",
    ({ target }) => awaited?.contains(target as Node) || takeHeldKeys(),
    options,
  );
  const end = () => void (held === own && takeHeldKeys());
  setTimeout(end, patienceMilliseconds);
  return end;
}

export function areKeysHeld(): boolean {
  return !!held;
}

/** Ends the hold. */
export function takeHeldKeys(): KeyboardEvent[] {
  const keys = held?.keys ?? [];
  held?.listening.abort();
  held = undefined;
  return keys;
}

/** AltGr comes as Ctrl with Alt, and a Mac's Option makes signs that are no plain letters. */
export function isCharacter({ key, ctrlKey, altKey }: KeyboardEvent): boolean {
  return [...key].length === 1 && (ctrlKey ? altKey : !(altKey && /[a-z]/i.test(key)));
}

/** What these keys would leave in an empty box. */
export function textOf(keys: KeyboardEvent[]): string {
  return keys.reduce((text, event) => {
    if (event.key === "Backspace") return text.replace(/.$/u, "");
    return text + (event.key === "Enter" ? "\n" : isCharacter(event) ? event.key : "");
  }, "");
}
