import { useMutation } from "@tanstack/react-query";
import { Undo2, X } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { changeSettings } from "@/parts/settings-calls";
import { Button } from "@/ui/button";
import { ErrorText, Sentence } from "@/ui/error-text";
import { keyName, labelOf } from "@/ui/keys";
import { allShortcuts, keysOf, useOwnKeys } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { clashesOf } from "./clashes";

type Listed = (typeof allShortcuts)[number];

export function ShortcutEditor({ shortcuts }: { shortcuts: Listed[] }) {
  return [...Map.groupBy(shortcuts, ({ group }) => group)].map(([group, members]) => (
    <section key={group} className="stack setting-table" aria-label={`Shortcuts: ${group}`}>
      <h3>{group}</h3>
      <ul className="rows plain-list">
        {members.map((shortcut) => (
          <ShortcutRow key={shortcut.name} shortcut={shortcut} />
        ))}
      </ul>
    </section>
  ));
}

/** What the file names that is no shortcut. */
export function UnknownShortcuts() {
  const names = Object.keys(useOwnKeys()).filter((name) => allShortcuts.every(({ keys }) => keys !== name));
  return names.map((name) => (
    <p key={name} className="row bad">
      <Sentence text={`The file gives keys to \`${name}\`, which is no shortcut.`} />
      <Button
        onPress={() => changeSettings({ [`shortcuts.${JSON.stringify(name)}`]: null }).catch(toastError)}
      >
        Remove it
      </Button>
    </p>
  ));
}

function ShortcutRow({ shortcut }: { shortcut: Listed }) {
  const { title, keys: name, usualKeys, isFixed } = shortcut;
  const own = useOwnKeys();
  const keys = keysOf(name, own);
  const [pressed, setPressed] = useState<string[]>();
  const save = useMutation({
    async mutationFn(keys: string) {
      await changeSettings({ [`shortcuts.${name}`]: keys === usualKeys ? null : keys });
    },
  });
  function finish(keys = pressed) {
    setPressed(undefined);
    if (keys?.length) save.mutate(keys.join(" "));
  }
  function record(event: KeyboardEvent) {
    const key = keyName(event.nativeEvent);
    if (!pressed || !key || event.repeat || key.endsWith("Tab")) return;
    event.preventDefault();
    if (key === "Esc") setPressed(undefined);
    else if (key === "Enter" && pressed.length > 0) finish();
    else if (pressed.length > 0 || /^(Mod|Alt)\+|F\d/.test(key)) finish([...pressed, key]);
    else setPressed([key]);
  }
  const clashes = clashesOf(shortcut, own).map(({ title }) => `“${title}”`);

  return (
    <li className="setting" aria-label={title}>
      <div className="setting-words">
        <span title={isFixed ? undefined : `shortcuts.${name}`}>{title}</span>
        <div className="small" aria-live="polite">
          {pressed && (
            <p className="muted">
              {pressed.length > 0 ? "Enter saves it, or press a second key." : "Press the keys. Esc cancels."}
            </p>
          )}
          {clashes.length > 0 && (
            <p className="bad">It clashes with {new Intl.ListFormat("en").format(clashes)}.</p>
          )}
          <ErrorText error={save.error} />
        </div>
      </div>
      {isFixed ? (
        <p className="setting-fixed small muted">
          <kbd>{labelOf(keys)}</kbd> · standard
        </p>
      ) : (
        <div className="setting-control row">
          <button
            type="button"
            className="button grow mono"
            aria-pressed={!!pressed}
            onClick={() => (pressed ? finish() : setPressed([]))}
            onKeyDown={record}
            onKeyUp={(event) => pressed?.length && event.preventDefault()}
            onBlur={() => finish()}
          >
            <span className="visually-hidden">Change: </span>
            {pressed ? `${labelOf(pressed.join(" "))} …` : labelOf(keys) || "None"}
          </button>
          <Button
            className={keys ? "" : "unset"}
            variant="quiet"
            icon={X}
            tip="Have no keys"
            onPress={() => save.mutate("")}
          />
          <Button
            className={keys === usualKeys ? "unset" : ""}
            variant="quiet"
            icon={Undo2}
            tip={`Reset to ${labelOf(usualKeys)}`}
            onPress={() => save.mutate(usualKeys)}
          />
        </div>
      )}
    </li>
  );
}
