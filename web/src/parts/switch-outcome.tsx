import { RotateCw } from "lucide-react";
import { useSessions } from "@/api/live";
import { Button } from "@/ui/button";
import { ErrorText, Sentence } from "@/ui/error-text";
import { count } from "@/ui/format";
import type { Switching } from "./equipment";

/** What the latest switch could not do, and the offer to restart the sessions that lack it. */
export function SwitchOutcome({ switching: { latest, run, isPending } }: { switching: Switching }) {
  const behind = useSessions(({ id, state }) => state !== "exited" && latest?.switched?.behind.includes(id));
  if (!latest?.switched) return <ErrorText error={latest?.error} />;
  const { asked, switched } = latest;
  const { notes, restarted } = switched;
  if (notes.length + restarted.length + behind.length === 0) return null;
  return (
    <div role="status" className="panel stack">
      {notes.map((note) => (
        <Sentence key={note} text={note} />
      ))}
      {restarted.length > 0 && <p>Restarted {count(restarted.length, "session")}.</p>}
      {behind.length > 0 && (
        <>
          <p className="sentence">
            {count(behind.length, "session")} will get the change at the next start:{" "}
            {behind.map(({ title }) => title).join(", ")}.{" "}
            <span className="muted">
              Only those at rest that can keep their conversations are restarted from here.
            </span>
          </p>
          <div>
            <Button icon={RotateCw} isPending={isPending} onPress={() => run({ ...asked, restart: true })}>
              Restart those at rest
            </Button>
          </div>
        </>
      )}
    </div>
  );
}
