// Every shortcut of the app, so that `?` can list them all and no two features claim one key.

export const shortcuts = {
  Anywhere: {
    palette: { keys: "Mod+K", title: "Search or run" },
    newTask: { keys: "N", title: "New task" },
    help: { keys: "?", title: "Keyboard shortcuts" },
    close: { keys: "Esc", title: "Close, or leave a field" },
    inbox: { keys: "G I", title: "Go to Inbox" },
    board: { keys: "G B", title: "Go to Board" },
    sessions: { keys: "G S", title: "Go to Sessions" },
    settings: { keys: "G ,", title: "Go to Settings" },
    previousProject: { keys: "[", title: "Previous project" },
    nextProject: { keys: "]", title: "Next project" },
    queue: { keys: "Shift+Q", title: "Pause or resume the queue" },
  },
  Board: {
    compose: { keys: "C", title: "Write in the composer" },
    search: { keys: "/", title: "Filter the board" },
    walk: { keys: "←↑↓→", title: "Go from card to card" },
    lift: { keys: "Space", title: "Pick a card up, or drop it" },
    open: { keys: "Enter", title: "Open the card" },
  },
  Inbox: {
    next: { keys: "J", title: "Next item" },
    previous: { keys: "K", title: "Previous item" },
    open: { keys: "Enter", title: "Open the item" },
    allow: { keys: "A", title: "Allow" },
    deny: { keys: "D", title: "Deny" },
  },
  Task: {
    reply: { keys: "R", title: "Reply or comment" },
    edit: { keys: "E", title: "Edit the description" },
    queue: { keys: "Q", title: "Queue" },
    start: { keys: "S", title: "Start now" },
    stop: { keys: "Shift+S", title: "Stop" },
    retry: { keys: "T", title: "Retry" },
    merge: { keys: "M", title: "Merge, or keep the changes" },
    discard: { keys: "Shift+D", title: "Discard" },
    followUp: { keys: "F", title: "Follow up" },
    archive: { keys: "Shift+A", title: "Archive or restore" },
    tabs: { keys: "1–7", title: "Switch tab" },
  },
  Writing: {
    send: { keys: "Enter", title: "Send" },
    line: { keys: "Shift+Enter", title: "Add a line" },
    save: { keys: "Mod+Enter", title: "Save a description or a form" },
  },
} as const;
