import { Link } from "@tanstack/react-router";
import { useSession } from "@/api/live";
import type { Session } from "@/api/types";
import { useScope } from "@/parts/scope";

/** The session whose agent opened this one. */
export function Parent({ session }: { session: Session }) {
  const parent = useSession(session.parent);
  const project = useScope();
  if (!session.parent) return null;
  return (
    <p className="small muted truncate">
      ↳ Started by{" "}
      {parent ? (
        <Link className="link" to="/sessions/$id" params={{ id: parent.id }} search={{ project }}>
          {parent.title}
        </Link>
      ) : (
        "a session that has been removed"
      )}
    </p>
  );
}
