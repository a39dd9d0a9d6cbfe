// What the benchmark runs inside a page. Each function is sent as text, so it uses nothing around it.

declare global {
  interface Window {
    /** Milliseconds from the start of navigation until a card has been painted. */
    usable: Promise<number>;
    /** The time at which the watched task was first seen with the status that it now has, once that is this one. */
    seen: (status: string | undefined) => Promise<number>;
  }
}

export function usableAt() {
  window.usable = new Promise((resolve) => {
    const look = () => {
      // A timer set in a frame runs once that frame is painted.
      if (document.querySelector("article[data-task]")) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
}

export function seenOnScreen(id: string) {
  let last = { status: "", at: 0 };
  let wake = () => {};
  new MutationObserver(() => {
    const column = document
      .querySelector(`article[data-task="${id}"]`)
      ?.closest<HTMLElement>("[data-status]");
    const status = column?.dataset.status ?? "";
    requestAnimationFrame(() =>
      setTimeout(() => {
        if (status !== last.status) last = { status, at: Date.now() };
        wake();
      }),
    );
  }).observe(document.body, { childList: true, subtree: true });
  window.seen = async (status) => {
    while (last.status !== status) await new Promise<void>((resolve) => (wake = resolve));
    return last.at;
  };
}

/** The least that any page could do: hear of the change, and paint one word. */
export async function seenOnSocket(token: string) {
  let last = { status: "", at: 0 };
  let wake = () => {};
  const word = document.body.appendChild(document.createElement("output"));
  const socket = new WebSocket(`ws://${location.host}/api/live`, ["agentboard", `bearer.${token}`]);
  socket.onmessage = ({ data }) => {
    const status = JSON.parse(data).tasks[0]?.status ?? last.status;
    word.textContent = status;
    requestAnimationFrame(() =>
      setTimeout(() => {
        if (status !== last.status) last = { status, at: Date.now() };
        wake();
      }),
    );
  };
  window.seen = async (status) => {
    while (last.status !== status) await new Promise<void>((resolve) => (wake = resolve));
    return last.at;
  };
  await window.seen("todo");
}

/** Scrolls by 40 pixels a frame: the element named, or a list of plain boxes that is made for it. */
export async function droppedFrames(wish: { frames: number; selector?: string; plainRows?: number }) {
  if (wish.plainRows) {
    const row = '<p style="border: 1px solid; border-radius: 8px; padding: 24px">Fix the export of rows</p>';
    document.body.innerHTML = `<div style="width: 240px; height: 700px; overflow: auto">${row.repeat(wish.plainRows)}</div>`;
  }
  const scroller = document.querySelector(wish.selector ?? "div") as HTMLElement;
  const frame = () => new Promise(requestAnimationFrame);
  await frame().then(frame);
  let [dropped, previous] = [0, await frame()];
  for (let count = 0; count < wish.frames; count++) {
    scroller.scrollTop += 40;
    const now = await frame();
    dropped += Math.max(0, Math.round((now - previous) / (1000 / 60)) - 1);
    previous = now;
  }
  if (scroller.scrollTop < wish.frames * 30) throw new Error(`It scrolled only to ${scroller.scrollTop}.`);
  return dropped;
}
