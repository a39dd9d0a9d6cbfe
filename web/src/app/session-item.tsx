// What the inbox shows of a session that has no task.

import type { Session } from "@/api/types";
import { SessionScreen } from "@/features/sessions/question";
import { SessionView } from "@/features/sessions/session-view";

export default function SessionItem({ session }: { session: Session }) {
  return (
    <SessionView id={session.id}>
      {session.attention !== "approval" && <SessionScreen session={session} />}
    </SessionView>
  );
}
