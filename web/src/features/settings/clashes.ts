import { allShortcuts, keysOf, type ShortcutGroup } from "@/ui/shortcuts";

type Listed = (typeof allShortcuts)[number];

/** The groups whose shortcuts can work at the same moment. Those of Anywhere work with all. */
const together: ShortcutGroup[][] = [
  ["Inbox", "Task", "Changes", "Terminal"],
  ["Sessions", "Terminal"],
  ["Canvas", "Terminal"],
];

function meet(one: Listed, other: Listed): boolean {
  const groups = [one.group, other.group];
  // The canvas has the board's composer.
  const isComposer = groups.includes("Canvas") && [one.keys, other.keys].includes("board_compose");
  const isShared = together.some((set) => groups.every((group) => set.includes(group)));
  return one.group === other.group || groups.includes("Anywhere") || isComposer || isShared;
}

/** The others that have its keys, or whose keys begin with its own or the other way round. */
export function clashesOf(shortcut: Listed, own: Record<string, string>): Listed[] {
  const pressed = (it: Listed) => {
    const keys = keysOf(it.keys, own);
    const [, last] = /^1–(\d)$/.exec(keys) ?? [];
    if (last) return Array.from({ length: Number(last) }, (_, index) => `${index + 1} `);
    return /[↑↓]/.test(keys)
      ? ["Up", "Down", "Left", "Right"].map((way) => `Arrow${way} `)
      : keys
        ? [`${keys} `]
        : [];
  };
  const isChanged = (it: Listed) => keysOf(it.keys, own) !== it.usualKeys;
  const overlaps = (other: Listed) =>
    pressed(shortcut).some((a) => pressed(other).some((b) => a.startsWith(b) || b.startsWith(a)));
  // Where two usual ones share a key, they are never on offer together.
  return allShortcuts.filter(
    (other) =>
      other !== shortcut &&
      (isChanged(shortcut) || isChanged(other)) &&
      meet(shortcut, other) &&
      overlaps(other),
  );
}
