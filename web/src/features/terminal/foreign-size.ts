// Showing a screen that was drawn for a window of another size.

import type { Terminal } from "@xterm/xterm";

/** Of a screen that is taller than this window, the part around the cursor says the most. */
export function showCursorRow({ element, buffer, rows }: Terminal) {
  if (!element) return;
  const rowsToShow = Math.min(buffer.active.cursorY + 4, rows);
  element.scrollTop = (element.scrollHeight * rowsToShow) / rows - element.clientHeight;
}

/** With no program left to disagree, plain output can be wrapped anew. A full-screen picture cannot. */
export function reflow(terminal: Terminal, { cols, rows }: { cols: number; rows: number }) {
  const buffer = terminal.buffer.active;
  if (buffer.type !== "normal") return;
  let used = terminal.rows;
  while (used > 1 && !buffer.getLine(buffer.baseY + used - 1)?.translateToString(true)) used--;
  // Shrinking cuts the cursor's line and drops those below it, so the cursor goes under the text.
  const cursorAway = `\x1b[?25l\x1b[r\x1b[${used}H\n`;
  terminal.write(cursorAway, () => terminal.resize(cols, rows));
}
