/** A bar that is `share` full. It only illustrates a figure, which must stand beside it. */
export function Meter({ share, tone }: { share: number; tone: "working" | "needs-you" | "good" | "bad" }) {
  return (
    <span className={`meter ${tone}`}>
      <span style={{ width: `${100 * Math.min(share, 1)}%` }} />
    </span>
  );
}
