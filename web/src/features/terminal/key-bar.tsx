import type { Terminal } from "@xterm/xterm";
import { Button } from "@/ui/button";

const keys = [
  { name: "Esc", sends: "\x1b" },
  { name: "Ctrl C", sends: "\x03" },
  { name: "Tab", sends: "\t" },
  { name: "Up", face: "↑", arrow: "A" },
  { name: "Down", face: "↓", arrow: "B" },
  { name: "Enter", sends: "\r" },
  { name: "Left", face: "←", arrow: "D" },
  { name: "Right", face: "→", arrow: "C" },
  { name: "Shift Tab", sends: "\x1b[Z" },
  { name: "New line", sends: "\n" },
  { name: "Ctrl D", sends: "\x04" },
  { name: "Ctrl R", sends: "\x12" },
];

/** The keys that a phone's keyboard lacks. */
export function KeyBar({ terminal }: { terminal: Terminal }) {
  const arrowPrefix = () => (terminal.modes.applicationCursorKeysMode ? "\x1bO" : "\x1b[");
  return (
    <fieldset className="terminal-keys row" aria-label="Terminal keys">
      {keys.map(({ name, face, sends, arrow }) => (
        <Button
          key={name}
          aria-label={name}
          preventFocusOnPress
          onPress={() => terminal.input(sends ?? arrowPrefix() + arrow)}
        >
          {face ?? name}
        </Button>
      ))}
    </fieldset>
  );
}
