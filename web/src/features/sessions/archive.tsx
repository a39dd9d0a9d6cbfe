import { Link } from "@tanstack/react-router";
import { Archive as ArchiveIcon, ArchiveRestore, Ellipsis } from "lucide-react";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { restore } from "@/parts/put-away";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { DecisionButton } from "@/ui/decision";
import { Empty } from "@/ui/empty";
import { Menu } from "@/ui/menu";
import { Ago } from "@/ui/time";
import { toastError } from "@/ui/toast";
import { useActions } from "./actions";
import { Facts } from "./facts";

export function Archive({ sessions }: { sessions: Session[] }) {
  if (sessions.length === 0) {
    return (
      <Empty
        icon={ArchiveIcon}
        title="No archived sessions"
        text="Archive one from its menu. That stops it, and keeps its conversation and its worktree."
      />
    );
  }
  return (
    <div className="page wide-page">
      <ul className="rows plain-list" aria-label="Archived sessions">
        {sessions.map((session) => (
          <Row key={session.id} session={session} />
        ))}
      </ul>
    </div>
  );
}

function Row({ session }: { session: Session }) {
  const { id, title, dir, since } = session;
  const project = useScope();
  const may = useMay();
  const { main, more } = useActions(session);
  return (
    <li className="archived-session stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <h2 className="truncate">
            <Link to="/sessions/$id" params={{ id }} search={{ project }}>
              {title}
            </Link>
          </h2>
          <p className="small muted truncate" title={dir}>
            {agentAndAccount(session)} · <Ago at={since} /> · {dir}
          </p>
        </div>
        {may("sessions:control") && (
          <DecisionButton icon={ArchiveRestore} onPress={() => restore(id).catch(toastError)}>
            Restore
          </DecisionButton>
        )}
        <Menu entries={[...main, ...more]}>
          <Button variant="quiet" icon={Ellipsis} tip="More" />
        </Menu>
      </div>
      <Facts session={session} />
    </li>
  );
}
