import { Link } from "@tanstack/react-router";
import { Flag, Keyboard, LayoutGrid } from "lucide-react";
import type { ReactNode } from "react";
import { useActiveTasks, useApproval, useLive, useSessions } from "@/api/live";
import type { Session } from "@/api/types";
import { byFamily } from "@/parts/family";
import { useInboxItems } from "@/parts/inbox-items";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { titleWithKeys } from "@/ui/keys";
import { shortcuts, useOwnKeys } from "@/ui/shortcuts";
import { Elapsed } from "@/ui/time";
import { usePlaces } from "./places";
import { SideAccounts } from "./side-accounts";

export function SideBar({ onHelp }: { onHelp: () => void }) {
  const scope = useScope();
  const places = usePlaces(scope);
  const computerName = useLive((state) => state.computerName);
  // The titles name the keys.
  useOwnKeys();
  const waiting = useInboxItems(scope).length;
  const sessions = useSessions(
    ({ state, returns, project }) => (state !== "exited" || returns) && (!scope || project === scope),
  );
  const flagged = useActiveTasks(
    ({ attention, project }) => attention === "question" && (!scope || project === scope),
  ).length;
  const badges: Record<string, [number, string]> = {
    Inbox: [waiting, "badge"],
    Sessions: [sessions.length, "count muted"],
  };

  return (
    <nav className="side-bar" aria-label="Screens">
      <p className="brand row wide-only">
        <LayoutGrid />
        <span className="truncate">
          agentboard {computerName && <span className="muted">{computerName}</span>}
        </span>
      </p>
      {places.map(({ to, name, icon: Icon, shortcut }) => {
        const [number, className] = badges[name] ?? [0];
        return (
          <Link
            key={to}
            className={`place place-${name.toLowerCase()}`}
            to={to}
            search={{ project: scope }}
            activeOptions={{ includeSearch: false }}
            title={titleWithKeys(shortcut)}
          >
            <Icon />
            <span className="grow">{name}</span> {number > 0 && <span className={className}>{number}</span>}
            {to === "/board" && flagged > 0 && (
              <span className="count flagged needs-you" role="img" aria-label={`${flagged} flagged`}>
                <Flag />
                {flagged}
              </span>
            )}
          </Link>
        );
      })}
      <section className="side-sessions wide-only" aria-label="Live sessions">
        {sessions.length > 0 && <h2 className="muted">Sessions</h2>}
        {byFamily(sessions).map(({ session, depth }) => (
          <SessionLink key={session.id} session={session} depth={depth} scope={scope} />
        ))}
      </section>
      <SideAccounts scope={scope} />
      <Button
        className="side-help wide-only"
        variant="quiet"
        icon={Keyboard}
        tip="Keyboard shortcuts"
        keys={shortcuts.Anywhere.help.keys}
        onPress={onHelp}
      />
    </nav>
  );
}

function SessionLink({
  session,
  depth,
  scope,
}: {
  session: Session;
  depth: number;
  scope: string | undefined;
}) {
  const { id, title, task } = session;
  const [tone, note] = markOf(session, !!useApproval(id)?.dangerous);
  return (
    <Link
      className="place"
      to="/sessions/$id"
      params={{ id }}
      search={{ project: scope }}
      title={session.host ? `On ${session.host}: ${session.reason}` : session.reason}
    >
      {depth > 0 && (
        <span className="muted" style={{ marginLeft: (depth - 1) * 12 }}>
          ↳
        </span>
      )}
      <span className={`dot ${tone}`} />
      <span className="grow truncate">{task ? title.replace(`${task} `, "") : title}</span>
      {session.host && session.state !== "unreachable" && (
        <span className="small muted truncate">@{session.host}</span>
      )}
      <span className="small muted">{note}</span>
    </Link>
  );
}

function markOf(
  { state, since, failed, attention, returns, unseen }: Session,
  asksDanger: boolean,
): [string, ReactNode] {
  if (state === "unreachable") return ["bad", state];
  if (returns) return ["working", "restarts"];
  if (failed) return ["bad", "failed"];
  if (attention) return [asksDanger ? "bad" : "needs-you", "asks"];
  if (unseen && state !== "working") return ["good", "unseen"];
  return state === "working" ? ["working", <Elapsed key="time" since={since} />] : ["muted", state];
}
