// What is typed between asking for a card or a note and its taking the focus. It is not shortcuts.

const patienceMilliseconds = 10_000;

let held: { text: string; listening: AbortController } | undefined;

/** What it returns ends this hold, but no later one. */
export function holdKeys() {
  takeHeldKeys();
  const own = { text: "", listening: new AbortController() };
  held = own;
  function onKeyDown(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (key === "Escape") return void takeHeldKeys();
    if (metaKey || (ctrlKey && !altKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "Backspace") own.text = own.text.replace(/.$/u, "");
    else own.text += key === "Enter" ? "\n" : [...key].length === 1 ? key : "";
  }
  const options = { capture: true, signal: own.listening.signal };
  addEventListener("keydown", onKeyDown, options);
  addEventListener("pointerdown", takeHeldKeys, options);
  const end = () => void (held === own && takeHeldKeys());
  setTimeout(end, patienceMilliseconds);
  return end;
}

export function areKeysHeld(): boolean {
  return !!held;
}

/** Ends the hold. */
export function takeHeldKeys(): string {
  const text = held?.text ?? "";
  held?.listening.abort();
  held = undefined;
  return text;
}
