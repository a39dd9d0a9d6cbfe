import "./palette.css";
import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useState } from "react";
import { Dialog, Modal, ModalOverlay } from "react-aria-components";
import { useNotes } from "@/api/queries";
import { currentCommands } from "@/ui/commands";
import { Input } from "@/ui/field";
import { isPressed, Keys } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";
import { type Entry, useEntries } from "./entries";

const noNotes: never[] = [];

/** Undefined until they are up to date for the first time. */
function useFetchedNotes() {
  const { data = noNotes, isFetching } = useNotes();
  const [isFetched, setFetched] = useState(false);
  if (!isFetched && !isFetching) setFetched(true);
  return isFetched || !isFetching ? data : undefined;
}

export function Palette({ onClose }: { onClose: () => void }) {
  const [commands] = useState(() => currentCommands().filter((command) => !command.unlisted));
  const notes = useFetchedNotes();
  const entriesFor = useEntries(commands, notes);
  const [{ text, entries }, setSearch] = useState(() => ({ text: "", entries: entriesFor("") }));
  const [index, setIndex] = useState(0);
  // The notes are fetched, and so may come after the first keys.
  const [listed, setListed] = useState(notes);
  if (notes !== listed) {
    setListed(notes);
    setSearch({ text, entries: entriesFor(text.trim()) });
  }
  const [isEntered, setEntered] = useState(false);
  const enter = useEffectEvent(() => {
    setEntered(false);
    run(entries[index]);
  });
  useEffect(() => {
    if (isEntered && notes) enter();
  }, [isEntered, notes]);
  const idOf = (entry: Entry | undefined) => entry && `palette-${entries.indexOf(entry)}`;
  const activeId = idOf(entries[index]);
  useEffect(() => {
    document.getElementById(activeId ?? "")?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  function run(entry: Entry | undefined) {
    if (!entry) return;
    onClose();
    // Once the palette is gone, the command can take the focus.
    setTimeout(entry.run);
  }

  function onKeyDown(event: KeyboardEvent) {
    const count = entries.length || 1;
    if (event.key === "ArrowDown") setIndex((index + 1) % count);
    else if (event.key === "ArrowUp") setIndex((index + count - 1) % count);
    else if (event.key === "Enter" && entries[index]) run(entries[index]);
    else if (event.key === "Enter") setEntered(true);
    else if ((event.ctrlKey || event.metaKey) && isPressed(shortcuts.Anywhere.palette, event.nativeEvent))
      onClose();
    else return;
    event.preventDefault();
  }

  return (
    <ModalOverlay className="backdrop" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal">
        <Dialog className="palette" aria-label="Palette">
          <div className="palette-search row">
            <Search className="muted" />
            <Input
              role="combobox"
              aria-label="Search or run"
              aria-expanded
              aria-controls="palette-entries"
              aria-activedescendant={activeId}
              placeholder="Search tasks, notes and sessions, or run an action"
              autoFocus
              value={text}
              onChange={(text) => {
                setSearch({ text, entries: entriesFor(text.trim()) });
                setIndex(0);
                setEntered(false);
              }}
              onKeyDown={onKeyDown}
            />
          </div>
          <div
            id="palette-entries"
            className="palette-entries"
            role="listbox"
            aria-label="Results"
            tabIndex={-1}
          >
            {[...Map.groupBy(entries, (entry) => entry.group)].map(([group, members]) => (
              // biome-ignore lint/a11y/useSemanticElements: a listbox holds groups, not fieldsets
              <div key={group} role="group" aria-label={group}>
                <p className="small muted truncate" aria-hidden>
                  {group}
                </p>
                {members.map((entry) => (
                  // biome-ignore lint/a11y/useKeyWithClickEvents: the keys go to the field
                  <div
                    key={entry.key}
                    id={idOf(entry)}
                    className="menu-item"
                    role="option"
                    tabIndex={-1}
                    aria-selected={entry === entries[index]}
                    data-focused={entry === entries[index] || undefined}
                    onPointerMove={() => setIndex(entries.indexOf(entry))}
                    onClick={() => run(entry)}
                  >
                    <entry.icon />
                    <span className="grow truncate">{entry.title}</span>
                    {entry.note && <span className="small muted">{entry.note}</span>}
                    {entry.keys && <Keys keys={entry.keys} />}
                  </div>
                ))}
              </div>
            ))}
          </div>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
