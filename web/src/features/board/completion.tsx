// Completes the `@name` at the composer's caret with an agent or an account, and the `#name` with a group.

import { type KeyboardEvent, type RefObject, useId, useState } from "react";
import { flushSync } from "react-dom";
import type { Project } from "@/api/types";
import { useAgentChoices } from "@/parts/accounts";
import { useGroupNames } from "@/parts/group-field";
import { groupKey } from "@/parts/group-names";

const auto = { value: "auto", label: "The account with the most room" };

export function useCompletion(
  area: RefObject<HTMLTextAreaElement | null>,
  text: string,
  setText: (text: string) => void,
  project: Project | undefined,
) {
  const id = useId();
  const [caret, setCaret] = useState<number>();
  const [active, setActive] = useState(0);
  const [dismissedIn, setDismissedIn] = useState<string>();
  const agents = [...useAgentChoices(project), auto];
  // A marker has no spaces and starts with a letter, so that `#123` stays an issue's number.
  const groups = useGroupNames()
    .map((name) => ({ value: groupKey(name), label: name === groupKey(name) ? "" : name }))
    .filter(({ value }) => /^\p{L}/u.test(value));

  const isAtWordEnd = caret !== undefined && !text[caret]?.trim();
  const before = isAtWordEnd ? text.slice(Math.max(0, caret - 200), caret) : "";
  const [, sign, word] = /(?:^|\s)([@#])([\p{L}\p{N}_/-]*)$/u.exec(before) ?? [];
  const typed = word?.toLowerCase();
  const choices = sign === "#" ? groups : agents;
  // A name that is whole leaves Enter to send.
  const isOpen = typed !== undefined && dismissedIn !== text && choices.every(({ value }) => value !== typed);
  const offered = isOpen ? choices.filter(({ value }) => value.startsWith(typed)) : [];
  const chosen = offered[active % offered.length];

  function accept(name: string) {
    if (caret === undefined || typed === undefined) return;
    const start = `${text.slice(0, caret - typed.length)}${name} `;
    flushSync(() => setText(start + text.slice(caret).replace(/^ /, "")));
    area.current?.setSelectionRange(start.length, start.length);
    setCaret(start.length);
    setActive(0);
  }

  /** Prevents the default of a key that it takes. */
  function onKeyDown(event: KeyboardEvent) {
    const { key, altKey, shiftKey, ctrlKey, metaKey } = event;
    if (!chosen || altKey || shiftKey || ctrlKey || metaKey) return;
    if (key === "ArrowDown") setActive(active + 1);
    else if (key === "ArrowUp") setActive(active + offered.length - 1);
    else if (key === "Enter" || key === "Tab") accept(chosen.value);
    else if (key === "Escape") setDismissedIn(text);
    else return setActive(0);
    event.preventDefault();
  }

  const follow = () => setCaret(area.current?.selectionEnd);
  return {
    onKeyDown,
    /** For the text area. */
    control: {
      "aria-autocomplete": "list" as const,
      "aria-controls": chosen && id,
      "aria-activedescendant": chosen && `${id}-${chosen.value}`,
      onInput: follow,
      onSelect: follow,
      onBlur: () => setCaret(undefined),
    },
    list: chosen && (
      <div
        id={id}
        className="completions menu"
        role="listbox"
        aria-label={sign === "#" ? "Groups" : "Agents and accounts"}
      >
        {offered.map(({ value, label }) => (
          <div
            key={value}
            id={`${id}-${value}`}
            className="menu-item"
            role="option"
            tabIndex={-1}
            aria-selected={value === chosen.value}
            onMouseDown={(event) => {
              // The focus stays in the text.
              event.preventDefault();
              accept(value);
            }}
          >
            <span className="truncate">
              {sign}
              {value}
            </span>
            <span className="grow truncate small muted">{label}</span>
          </div>
        ))}
      </div>
    ),
  };
}
