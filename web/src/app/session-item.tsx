// What the inbox shows of a session that has no task.

import type { Session } from "@/api/types";
import { SessionScreen } from "@/features/sessions/question";
import { SessionView } from "@/features/sessions/session-view";
import { Timeline } from "@/parts/timeline";

export default function SessionItem({ session: { id } }: { session: Session }) {
  return (
    <SessionView id={id}>
      {(session) =>
        session.driver === "acp" ? (
          <Timeline session={id} name="Conversation" />
        ) : (
          session.attention !== "approval" &&
          session.questions.length === 0 && <SessionScreen session={session} />
        )
      }
    </SessionView>
  );
}
