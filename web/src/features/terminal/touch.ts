import type { Terminal } from "@xterm/xterm";

/** xterm.js 6.0 ignores fingers. A swipe scrolls its history, or is the wheel of a full-screen program. */
export function scrollByTouch(terminal: Terminal) {
  const { element } = terminal;
  const screen = element?.querySelector(".xterm-screen");
  if (!element || !screen) return;
  let lastY = 0;

  element.addEventListener("touchstart", ({ touches }) => {
    lastY = touches[0]?.clientY ?? 0;
  });

  element.addEventListener("touchmove", ({ touches }) => {
    const touch = touches[0];
    if (!touch || touches.length > 1) return;
    const rowHeight = screen.clientHeight / terminal.rows;
    const lines = Math.trunc((lastY - touch.clientY) / rowHeight);
    lastY -= lines * rowHeight;
    // A screen that is taller than this window is panned by the browser first.
    const room =
      lines < 0 ? element.scrollTop : element.scrollHeight - element.clientHeight - element.scrollTop;
    if (lines === 0 || room > 1) return;
    if (terminal.buffer.active.type === "normal" && terminal.modes.mouseTrackingMode === "none") {
      terminal.scrollLines(lines);
      return;
    }
    const { clientX, clientY } = touch;
    const notch = { deltaY: Math.sign(lines), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY };
    for (let line = 0; line < Math.abs(lines); line++) element.dispatchEvent(new WheelEvent("wheel", notch));
  });
}
