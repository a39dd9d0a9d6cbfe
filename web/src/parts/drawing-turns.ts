// The terminals on a canvas that nobody is typing in take turns to draw, so that panning and typing come first.

/** In milliseconds: from a terminal's output until its turn, and from any turn until the next. */
const [rest, gap] = [120, 30];
/** After a key: until its echo has been drawn, and until its typist counts as having stopped. */
const [echo, pause] = [30, 250];

const waiting = new Map<() => void, number>();
let isHeld = false;
let isScheduled = false;
let [lastTurn, lastKey] = [0, 0];

addEventListener("keydown", ({ timeStamp }) => (lastKey = timeStamp), { capture: true });

function schedule() {
  if (!isScheduled) requestAnimationFrame(takeTurn);
  isScheduled = true;
}

function takeTurn() {
  isScheduled = false;
  const [draw, since = 0] = waiting.entries().next().value ?? [];
  if (!draw || isHeld) return;
  const now = performance.now();
  // Just after an echo is when the next key is least likely.
  const isBetweenKeys = now - lastKey > pause || (now - lastKey > echo && lastTurn < lastKey);
  if (now - since >= rest && now - lastTurn >= gap && isBetweenKeys) {
    lastTurn = now;
    waiting.delete(draw);
    draw();
  }
  schedule();
}

export function drawInTurn(draw: () => void) {
  // A hidden page has no frames, and would pile output up.
  if (document.hidden) return draw();
  if (!waiting.has(draw)) waiting.set(draw, performance.now());
  schedule();
}

/** While the canvas moves. */
export function holdDrawing(held: boolean) {
  isHeld = held;
  schedule();
}
