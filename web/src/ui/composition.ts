let confirmedAt = -Infinity;

const sameStrokeMilliseconds = 30;

/**
 * Whether a key belongs to an input method. Safari ends the composition first, and only says 229. Korean
 * input methods send the Enter that confirms the text a second time, as an ordinary key.
 */
export function isComposing(event: KeyboardEvent): boolean {
  const isMarked = event.isComposing || event.keyCode === 229;
  if (!event.code?.endsWith("Enter")) return isMarked;
  if (isMarked) confirmedAt = event.timeStamp;
  return isMarked || event.timeStamp - confirmedAt < sameStrokeMilliseconds;
}
