// Every key goes to the program, except the few that the Terminal group of `shortcuts` lists.

import type { Terminal } from "@xterm/xterm";
import { isCharacter } from "@/parts/type-ahead";
import { isComposing } from "@/ui/composition";
import { copy } from "@/ui/copy";
import { isPressed } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";
import { followShiftEnter } from "./sequences";

export interface KeyActions {
  find(): void;
  leave(): void;
}

export function handleKeys(terminal: Terminal, actions: KeyActions) {
  const shiftEnter = followShiftEnter(terminal);

  function actionOf(event: KeyboardEvent): (() => void) | undefined {
    const { key, shiftKey, ctrlKey, altKey, metaKey } = event;
    const isPlain = !ctrlKey && !altKey && !metaKey;
    // xterm.js would send the composed text and then a carriage return.
    if (isComposing(event)) return key === "Enter" ? () => {} : undefined;
    if (key === "Enter" && shiftKey && isPlain) return () => terminal.input(shiftEnter());
    // A key that types stays the program's, whatever the settings say.
    if (isPlain && !/^F\d/.test(key)) return undefined;
    if (isPressed(shortcuts.Terminal.leave, event)) return actions.leave;
    if (isPressed(shortcuts.Terminal.find, event) || (metaKey && key === "f")) return actions.find;
    if (ctrlKey && shiftKey && !altKey && key.toLowerCase() === "c") return () => copySelection(terminal);
  }

  terminal.attachCustomKeyEventHandler((event) => {
    const action = event.type === "keydown" && actionOf(event);
    if (!action) return true;
    event.preventDefault();
    action();
    return false;
  });
}

function copySelection(terminal: Terminal) {
  if (terminal.hasSelection()) void copy(terminal.getSelection(), "the selection");
}

/** Keys that came before the terminal had the focus. One of them may take that away again. */
export function pressAgain(terminal: Terminal, keys: KeyboardEvent[]) {
  for (const event of keys) {
    if (document.activeElement !== terminal.textarea) return;
    if (isCharacter(event)) terminal.input(event.key);
    else terminal.textarea?.dispatchEvent(new KeyboardEvent("keydown", event));
  }
}
