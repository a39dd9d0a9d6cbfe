// A field can vanish under someone who is writing in it. The rest of their sentence is not shortcuts.

const pauseMilliseconds = 2000;

export function isField(target: EventTarget | null | undefined): target is HTMLElement {
  if (!(target instanceof HTMLElement)) return false;
  return target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox])");
}

/** Swallows the keys meant for a field that is gone, until Esc, a click or a pause. */
export function swallowStrayTyping(signal: AbortSignal) {
  let field: HTMLElement | undefined;
  let lastStray: number | undefined;
  function writeIn(next: HTMLElement | undefined) {
    field = next;
    lastStray = undefined;
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, target, timeStamp } = event;
    const isChord = event.ctrlKey || event.metaKey;
    if (isField(target)) {
      // These close a field on purpose.
      const ends = key === "Escape" || (key === "Enter" && !event.shiftKey) || (isChord && key === "k");
      return writeIn(ends ? undefined : target);
    }
    if (!field || isChord) return;
    // The pause counts from the first stray key: the field may have gone while its writer was thinking.
    const hasPaused = lastStray !== undefined && timeStamp - lastStray > pauseMilliseconds;
    if (field.isConnected || hasPaused || key === "Tab") return writeIn(undefined);
    if (key === "Escape") writeIn(undefined);
    else if (key?.length > 1 && key !== "Enter") return;
    else lastStray = timeStamp;
    event.preventDefault();
    event.stopPropagation();
  }

  const options = { capture: true, signal };
  addEventListener("keydown", onKeyDown, options);
  function onFocus({ target }: FocusEvent) {
    // One that is left while it is still there may go unnoticed.
    if (isField(target) || field?.isConnected) writeIn(isField(target) ? target : undefined);
  }
  addEventListener("focusin", onFocus, options);
  addEventListener("pointerdown", () => writeIn(undefined), options);
}
