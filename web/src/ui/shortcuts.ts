// Every shortcut of the app, so that all can be listed and changed.

import { create } from "zustand";

export const isMac = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Those that are `fixed` are how such controls work in any program. */
const usual = {
  Anywhere: {
    palette: { keys: "Mod+K", title: "Search or run" },
    newTask: { keys: "N", title: "New task" },
    newBatch: { keys: "G", title: "New batch" },
    newBatchToo: { keys: "Shift+G", title: "New batch, by a second key" },
    help: { keys: "?", title: "Keyboard shortcuts" },
    close: { keys: "Esc", title: "Close, or leave a field", fixed: true },
    undo: { keys: "Z", title: "Undo, while it is offered" },
    inbox: { keys: "O I", title: "Go to Inbox" },
    board: { keys: "O B", title: "Go to Board" },
    sessions: { keys: "O S", title: "Go to Sessions" },
    canvas: { keys: "O V", title: "Go to Canvas" },
    flows: { keys: "O F", title: "Go to Flows" },
    diagram: { keys: "O D", title: "Go to the diagram" },
    agentList: { keys: "Shift+L", title: "Show or hide the list of sessions" },
    newClaude: { keys: "W C", title: "New Claude Code card" },
    newCodex: { keys: "W X", title: "New Codex card" },
    newGemini: { keys: "W G", title: "New Gemini card" },
    newShell: { keys: "W S", title: "New shell card" },
    newNote: { keys: "W N", title: "New note on the canvas" },
    newGroup: { keys: "W F", title: "New group on the canvas" },
    conversations: { keys: "O C", title: "Search conversations" },
    memory: { keys: "O M", title: "Go to Memory" },
    branches: { keys: "O R", title: "Go to Branches" },
    issues: { keys: "O G", title: "Go to Issues" },
    summary: { keys: "O Y", title: "Go to Summary" },
    usage: { keys: "O U", title: "Go to Usage" },
    accounts: { keys: "O A", title: "Go to Accounts" },
    agents: { keys: "O E", title: "Go to Agents" },
    activity: { keys: "O L", title: "Go to Activity" },
    bin: { keys: "O X", title: "Go to Bin" },
    settings: { keys: "O ,", title: "Go to Settings" },
    previousProject: { keys: "[", title: "Previous project" },
    nextProject: { keys: "]", title: "Next project" },
    allProjects: { keys: "\\", title: "All projects" },
    queue: { keys: "Shift+Q", title: "Turn the queue on or off" },
  },
  Board: {
    compose: { keys: "C", title: "Write in the composer" },
    backlog: { keys: "Alt+Enter", title: "Add to the backlog, from the composer" },
    search: { keys: "/", title: "Filter the board" },
    walk: { keys: "←↑↓→", title: "Go from card to card", fixed: true },
    lift: { keys: "Space", title: "Pick a card up, or drop it", fixed: true },
    open: { keys: "Enter", title: "Open the card", fixed: true },
    select: { keys: "X", title: "Select the card for merging, or not" },
    selectAll: { keys: "Shift+X", title: "Select all that can be merged" },
    mergeSelected: { keys: "M", title: "Merge the selected tasks" },
  },
  Inbox: {
    dismiss: { keys: "Shift+Z", title: "Dismiss a flow's news" },
    next: { keys: "J", title: "Next item" },
    previous: { keys: "K", title: "Previous item" },
    open: { keys: "Enter", title: "Open the item" },
    allow: { keys: "A", title: "Allow" },
    deny: { keys: "D", title: "Deny" },
    approveAll: { keys: "Shift+Y", title: "Approve all…" },
    tryNow: { keys: "T", title: "Try a parked account now" },
    choose: { keys: "1–9", title: "Pick an option of a question", fixed: true },
  },
  Task: {
    reply: { keys: "R", title: "Reply or comment" },
    edit: { keys: "E", title: "Edit the description" },
    details: { keys: "Shift+E", title: "Edit the details" },
    queue: { keys: "Q", title: "Queue" },
    start: { keys: "S", title: "Start now" },
    stop: { keys: "Shift+S", title: "Stop" },
    retry: { keys: "T", title: "Retry" },
    approvePlan: { keys: "P", title: "Approve plan" },
    merge: { keys: "M", title: "Merge, or keep the changes" },
    discard: { keys: "Shift+D", title: "Discard" },
    followUp: { keys: "F", title: "Follow up" },
    archive: { keys: "Shift+A", title: "Archive or restore" },
    subtask: { keys: "C", title: "Add a subtask" },
    flag: { keys: "Shift+F", title: "Flag as needing input" },
    sendBack: { keys: "B", title: "Send back what was handed in" },
    delete: { keys: "Mod+Backspace", title: "Delete the task" },
    tabs: { keys: "1–7", title: "Switch tab", fixed: true },
  },
  Changes: {
    nextFile: { keys: ".", title: "Next file" },
    previousFile: { keys: ",", title: "Previous file" },
    viewed: { keys: "V", title: "Mark the file as viewed, or not" },
    walk: { keys: "↑↓", title: "Go from one line's number to the next", fixed: true },
    comment: { keys: "Enter", title: "Comment on that line", fixed: true },
    split: { keys: "Shift+V", title: "Switch between split and unified" },
    since: { keys: "L", title: "Changes since my last review, or all" },
    send: { keys: "Shift+R", title: "Send the line comments" },
  },
  Sessions: {
    start: { keys: "C", title: "New session" },
    search: { keys: "/", title: "Search conversations" },
    clear: { keys: "Shift+C", title: "Clear finished sessions" },
    lift: { keys: "Space", title: "Pick a card up by its grip, or drop it", fixed: true },
    reply: { keys: "R", title: "Reply to the open session" },
  },
  Canvas: {
    arrange: { keys: "Shift+A", title: "Arrange" },
    fit: { keys: "F", title: "Fit all" },
    zoomIn: { keys: "=", title: "Zoom in" },
    zoomOut: { keys: "-", title: "Zoom out" },
    actualSize: { keys: "0", title: "Zoom to 100%" },
    selectAll: { keys: "Shift+X", title: "Select all cards" },
    close: { keys: "Mod+Backspace", title: "Close what is selected" },
    grow: { keys: ".", title: "Make what is selected larger" },
    shrink: { keys: ",", title: "Make what is selected smaller" },
    move: { keys: "←↑↓→", title: "Move what is selected", fixed: true },
  },
  Settings: {
    search: { keys: "/", title: "Search the settings" },
  },
  Memory: {
    create: { keys: "C", title: "New note" },
    search: { keys: "/", title: "Search the notes" },
    edit: { keys: "E", title: "Edit the note" },
    delete: { keys: "Mod+Backspace", title: "Delete the note" },
  },
  Branches: {
    create: { keys: "C", title: "New branch" },
    clean: { keys: "Shift+C", title: "Clean up…" },
    search: { keys: "/", title: "Filter the branches" },
  },
  Flows: {
    create: { keys: "C", title: "New flow" },
    design: { keys: "D", title: "Design with AI" },
    save: { keys: "S", title: "Save the flow" },
    run: { keys: "R", title: "Run the flow" },
    remove: { keys: "Delete", title: "Remove what is selected" },
  },
  Issues: {
    search: { keys: "/", title: "Filter the issues" },
    selectAll: { keys: "Shift+X", title: "Select all issues, or none" },
    queue: { keys: "Q", title: "Queue the selected issues" },
  },
  Summary: {
    copy: { keys: "C", title: "Copy as Markdown" },
  },
  Terminal: {
    focus: { keys: "I", title: "Type in the terminal" },
    leave: { keys: "F6", title: "Leave the terminal" },
    find: { keys: "Mod+Shift+F", title: "Find in the terminal" },
    copy: { keys: isMac ? "Mod+C" : "Mod+Shift+C", title: "Copy", fixed: true },
    paste: { keys: isMac ? "Mod+V" : "Mod+Shift+V", title: "Paste", fixed: true },
  },
  Writing: {
    send: { keys: "Enter", title: "Send", fixed: true },
    line: { keys: "Shift+Enter", title: "Add a line", fixed: true },
    save: { keys: "Mod+Enter", title: "Save a description or a form", fixed: true },
  },
} as const;

export type ShortcutGroup = keyof typeof usual;

export interface Shortcut {
  /** Its name in `config.toml`, which stands for whatever keys it has. A fixed one has the keys themselves. */
  keys: string;
  title: string;
}

type Table = { [Group in ShortcutGroup]: Record<keyof (typeof usual)[Group], Shortcut> };

export const allShortcuts = Object.entries(usual).flatMap(([group, members]) =>
  Object.entries<Shortcut & { fixed?: true }>(members).map(([name, { keys, title, fixed }]) => ({
    group: group as ShortcutGroup,
    name,
    title,
    usualKeys: keys,
    isFixed: !!fixed,
    keys: fixed ? keys : `${group}_${name.replace(/[A-Z]/g, "_$&")}`.toLowerCase(),
  })),
);

export const shortcuts = Object.fromEntries(
  [...Map.groupBy(allShortcuts, ({ group }) => group)].map(([group, members]) => [
    group,
    Object.fromEntries(members.map(({ name, keys, title }) => [name, { keys, title }])),
  ]),
) as Table;

const usualKeys = new Map(allShortcuts.map(({ keys, usualKeys }) => [keys, usualKeys]));

/** What `[shortcuts]` says. */
export const useOwnKeys = create<Record<string, string>>(() => ({}));

/** What to press for a shortcut's `keys`, which is empty if it has none. Plain keys stay as they are. */
export function keysOf(keys: string, own = useOwnKeys.getState()): string {
  return (keys.includes("_") ? own[keys] : undefined) ?? usualKeys.get(keys) ?? keys;
}
