import { useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { sessionQuery } from "@/api/queries";
import type { Session } from "@/api/types";
import { ErrorText } from "@/ui/error-text";
import { Output } from "@/ui/output";

const lines = 200;
const refetchMilliseconds = 2000;

const notices = {
  scope: "Read-only. This device may not use terminals.",
  socket: "Read-only. The terminal cannot connect, because this browser gets no WebSocket through.",
};

/** A terminal's last lines as text, for a screen that cannot have the terminal. */
export function ReadOnly({ session: { id, state }, lack }: { session: Session; lack: keyof typeof notices }) {
  const { data, error } = useQuery({
    queryKey: sessionQuery(id, "output"),
    queryFn: () => ok(api.GET("/api/sessions/{id}/output", { params: { path: { id }, query: { lines } } })),
    // Output is not pushed.
    refetchInterval: state !== "exited" && state !== "unreachable" && refetchMilliseconds,
  });
  return (
    <div className="terminal-frame terminal-text">
      <p className="terminal-bar small muted">{notices[lack]}</p>
      {data ? <Output label="Output" text={data.text || "Nothing yet."} /> : <ErrorText error={error} />}
    </div>
  );
}
