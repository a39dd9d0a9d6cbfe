import "./sessions.css";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { MenuKeys } from "./menu-keys";
import { Preview } from "./preview";
import { Reply, useReply } from "./reply";

/** What a session shows in its terminal, and the keys to answer a menu with. */
export function SessionScreen({ session }: { session: Session }) {
  const may = useMay();
  return (
    <div className="session-question stack">
      <Preview session={session.id} lines={14} />
      {session.state !== "exited" && session.state !== "unreachable" && may("sessions:control") && (
        <MenuKeys session={session} />
      )}
    </div>
  );
}

/** All that it takes to answer an agent that waits in its terminal. */
export function SessionQuestion({ session }: { session: Session }) {
  return (
    <>
      <SessionScreen session={session} />
      <Reply reply={useReply(session)} />
    </>
  );
}
