// Every key goes to the program, except the few that the Terminal group of `shortcuts` lists.

import type { Terminal } from "@xterm/xterm";
import { isComposing } from "@/ui/composition";
import { copy } from "@/ui/copy";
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
    if (key === "F6" && !shiftKey && isPlain) return actions.leave;
    const letter = !altKey && (metaKey || (ctrlKey && shiftKey)) && key.toLowerCase();
    if (letter === "f") return actions.find;
    if (letter === "c" && !metaKey) return () => copySelection(terminal);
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
