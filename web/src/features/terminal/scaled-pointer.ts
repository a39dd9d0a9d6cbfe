const types = ["mousedown", "mousemove", "mouseup", "contextmenu", "auxclick", "wheel"] as const;

/**
 * xterm.js takes a pixel of the screen for a pixel of its own. Under a CSS scale, this gives each mouse event the
 * position that it would have without, for selecting, links and the program's own mouse reports alike.
 */
export function followScale(parent: HTMLElement, signal: AbortSignal) {
  let isDragging = false;
  function correct(event: MouseEvent) {
    const screen = parent.querySelector<HTMLElement>(".xterm-screen");
    const isInside = parent.contains(event.target as Node);
    if (event.type === "mousedown") isDragging = isInside && event.button !== 1;
    // The canvas has the middle button, and zooms around the pointer.
    const isCanvases = event.type === "wheel" ? event.ctrlKey || event.metaKey : event.buttons === 4;
    if (screen && (isInside || isDragging) && !isCanvases) {
      const { left, top, width } = screen.getBoundingClientRect();
      const scale = width / screen.offsetWidth;
      Object.defineProperties(event, {
        clientX: { value: left + (event.clientX - left) / scale, configurable: true },
        clientY: { value: top + (event.clientY - top) / scale, configurable: true },
      });
    }
    if (event.type === "mouseup") isDragging = false;
  }
  for (const type of types) addEventListener(type, correct, { capture: true, passive: true, signal });
}
