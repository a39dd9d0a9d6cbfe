// What can be done on the screen right now. The palette lists it, and keys run it.

import type { LucideIcon } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { isComposing } from "./composition";
import { isPressed, keyName } from "./keys";
import { keysOf, shortcuts } from "./shortcuts";
import { isField, swallowStrayTyping } from "./stray-typing";

export interface Command {
  title: string;
  /** The palette lists those without one last. */
  icon?: LucideIcon;
  /** From `shortcuts`. */
  keys?: string;
  /** Only for its keys: the palette leaves it out. */
  unlisted?: boolean;
  /** A held key runs it again and again. */
  repeats?: boolean;
  /** Its keys do nothing for now. */
  isInert?: boolean;
  run: () => void;
}

type Offer = (Command | false | null | undefined)[];

const offers = new Set<{ current: Offer }>();

/** Offers commands for as long as the component is mounted. Falsy entries are skipped. */
export function useCommands(commands: Offer) {
  const offer = useRef(commands);
  useLayoutEffect(() => {
    offer.current = commands;
  });
  useLayoutEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

/** The latest to be mounted come first, as they are nearest to what the person is looking at. */
export function currentCommands(): Command[] {
  return [...offers].reverse().flatMap((offer) => offer.current.filter((command) => !!command));
}

/** Runs commands from the keyboard. Call it once. */
export function useShortcuts() {
  useEffect(() => {
    // It waits however long the next key takes, or a slow `O M` would merge.
    let prefix: string | undefined;
    function onKeyDown(event: KeyboardEvent) {
      const key = keyName(event);
      const keys = prefix ? `${prefix} ${key}` : key;
      if (key && !event.repeat) prefix = undefined;
      if (!key || event.defaultPrevented || isComposing(event)) return;
      const target = event.composedPath()[0];
      if (!(target instanceof HTMLElement) || keepsKey(target, key)) return;
      if (isField(target) && !(key.startsWith("Mod+") && isPressed(shortcuts.Anywhere.palette, event))) {
        if (key === "Esc") target.blur();
        return;
      }
      const commands = currentCommands();
      if (commands.some((command) => keysOf(command.keys ?? "").startsWith(`${keys} `))) prefix = keys;
      const command = commands.find((command) => keysOf(command.keys ?? "") === keys);
      // A held key may walk a list, but must not answer one request after another.
      if (!command || command.isInert || (event.repeat && !command.repeats)) return;
      event.preventDefault();
      command.run();
    }
    const mounted = new AbortController();
    swallowStrayTyping(mounted.signal);
    addEventListener("keydown", onKeyDown, { signal: mounted.signal });
    addEventListener("pointerdown", () => (prefix = undefined), { signal: mounted.signal });
    return () => mounted.abort();
  }, []);
}

function keepsKey(target: HTMLElement, key: string): boolean {
  if (target.closest(".xterm") || document.querySelector(".backdrop, .popover")) return true;
  return (key === "Enter" || key === "Space") && target.matches("a, button, summary");
}
