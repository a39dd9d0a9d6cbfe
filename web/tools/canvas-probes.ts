// What the canvas's benchmark runs inside a page. Each function is sent as text, so it uses nothing around it.

declare global {
  interface Window {
    /** Milliseconds from the latest key until the frame with its echo had been painted. */
    echo: Promise<number>;
  }
}

/** Pans in a circle by 20 pixels a frame: the canvas by its wheel, or else plain boxes that are made for it. */
export async function droppedPanning({ frames, plainZoom }: { frames: number; plainZoom?: number }) {
  if (plainZoom) {
    const text = "<div>Compiling the module of refunds, part 12 of 340, with no warnings so far</div>".repeat(
      24,
    );
    const box = `<div style="width: 672px; height: 484px; border: 1px solid; font: 13px/18px monospace">${text}</div>`;
    const grid =
      "display: grid; grid: auto / repeat(8, auto); gap: 32px; width: max-content; transform-origin: 0 0";
    document.body.innerHTML = `<main style="position: fixed; inset: 0; overflow: hidden"><div style="${grid}; will-change: transform">${box.repeat(50)}</div></main>`;
  }
  const pane = document.querySelector(".react-flow__pane");
  const viewport = document.querySelector<HTMLElement>(".react-flow__viewport");
  const plain = document.querySelector<HTMLElement>("body > main > div");
  const frame = () => new Promise(requestAnimationFrame);
  await frame().then(frame);
  let [dropped, previous, x, y] = [0, await frame(), 0, 0];
  const places = new Set<string>();
  for (let count = 0; count < frames; count++) {
    const turn = (2 * Math.PI * count) / 200;
    const [deltaX, deltaY] = [20 * Math.cos(turn), 20 * Math.sin(turn)];
    [x, y] = [x - deltaX, y - deltaY];
    if (plain) plain.style.transform = `translate(${x}px, ${y}px) scale(${plainZoom})`;
    else pane?.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY, bubbles: true, cancelable: true }));
    const now = await frame();
    places.add((plain ?? viewport)?.style.transform ?? "");
    dropped += Math.max(0, Math.round((now - previous) / (1000 / 60)) - 1);
    previous = now;
  }
  if (places.size < 100) throw new Error(`It was in only ${places.size} places.`);
  return dropped;
}

/** For the terminal that has the focus, whose program answers each key with a count. */
export function watchEchoes() {
  const rows = document.activeElement?.closest(".xterm")?.querySelector(".xterm-rows") as HTMLElement;
  const count = () => /keys: \d+/.exec(rows.textContent)?.[0];
  addEventListener(
    "keydown",
    ({ timeStamp }) => {
      const before = count();
      window.echo = new Promise((resolve) => {
        // xterm.js draws in a frame, and a message sent from there arrives once that is painted.
        const observer = new MutationObserver(() => {
          if (count() === before) return;
          observer.disconnect();
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve(performance.now() - timeStamp);
          port2.postMessage("");
        });
        observer.observe(rows, { childList: true, subtree: true });
      });
    },
    { capture: true },
  );
}

/** How many of the cards on screen show no text. */
export function blankCards() {
  const surface = (document.querySelector(".canvas-surface") as HTMLElement).getBoundingClientRect();
  const shown = [...document.querySelectorAll<HTMLElement>(".canvas-body")].filter((body) => {
    const { left, right, top, bottom } = body.getBoundingClientRect();
    return right > surface.left && left < surface.right && bottom > surface.top && top < surface.bottom;
  });
  // biome-ignore lint/performance/useDomNodeTextContent: only what is shown counts
  return shown.filter((body) => !body.innerText.trim()).length;
}
