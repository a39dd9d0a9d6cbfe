// The terminals on a canvas that nobody is typing in take turns to draw, so that panning and typing come first.

const restMilliseconds = 120;

const waiting = new Map<() => void, number>();
let isHeld = false;
let isScheduled = false;

function schedule() {
  if (!isScheduled) requestAnimationFrame(takeTurn);
  isScheduled = true;
}

function takeTurn() {
  isScheduled = false;
  const [draw, since = 0] = waiting.entries().next().value ?? [];
  if (!draw || isHeld) return;
  if (performance.now() - since >= restMilliseconds) {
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
