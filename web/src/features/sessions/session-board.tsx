import "./sessions.css";
import "./session-board.css";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Archive as ArchiveIcon, FolderTree, Plus, Search, SquareTerminal, Trash2 } from "lucide-react";
import { useSessions } from "@/api/live";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { useGroupNames } from "@/parts/group-field";
import { groupKey, isWithin } from "@/parts/group-names";
import { clearFinished } from "@/parts/put-away";
import { useScope } from "@/parts/scope";
import { laneOf, lanes } from "@/parts/session-lanes";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { Select } from "@/ui/field";
import { useIsNarrow } from "@/ui/narrow";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { Archive } from "./archive";
import { LaneView } from "./lane-view";
import { NewSession } from "./new-session";
import { useHeldCard } from "./writing";

/** The part of the screen that is in the URL. */
interface View {
  dialog?: "start";
  group?: string;
  show?: "archived";
}

export default function SessionBoard() {
  const scope = useScope();
  const { dialog, group, show } = useSearch({ from: "/sessions" });
  const showsArchive = show === "archived";
  const sessions = useSessions(
    (it) => (!scope || it.project === scope) && (!group || isWithin(it.group, group)),
    showsArchive,
  );
  const mayControl = useMay()("sessions:control");
  const held = useHeldCard();
  const shownIn = (session: Session) => (session.id === held.id ? held.lane : laneOf(session));
  const isNarrow = useIsNarrow();
  const navigate = useNavigate();
  // A dialog closes when the daemon answers, and by then the user may be on another page.
  const setView = (view: View) =>
    navigate({ to: ".", search: (now: object) => ({ ...now, ...view }), replace: true });

  const keys = shortcuts.Sessions;
  const start = { ...keys.start, run: () => setView({ dialog: "start" }) };
  const search = {
    ...keys.search,
    run: () => navigate({ to: "/conversations", search: { project: scope } }),
  };
  const archive = {
    title: showsArchive ? "Leave the archive" : "Show archived sessions",
    icon: ArchiveIcon,
    run: () => setView({ show: showsArchive ? undefined : "archived" }),
  };
  // Clearing knows no groups, so under a filter it would take sessions that are not on show.
  const clear = mayControl &&
    !group &&
    !showsArchive &&
    sessions.some((it) => laneOf(it) === "Finished" && !it.worktree && !it.host) && {
      ...keys.clear,
      icon: Trash2,
      run: () => clearFinished(scope).catch(toastError),
    };
  // The palette has the first two on every screen.
  useCommands([
    mayControl && { ...start, unlisted: true },
    mayControl && { ...search, unlisted: true },
    archive,
    clear,
  ]);

  return (
    <div className="session-board">
      <header className="row wrap">
        <h1 className="screen-title">{showsArchive ? "Archived" : "Sessions"}</h1>
        <GroupFilter value={group} onChange={(group) => setView({ group })} />
        {mayControl && (
          <Button icon={Search} tip={search.title} keys={search.keys} onPress={search.run}>
            {!isNarrow && "Search"}
          </Button>
        )}
        <Button
          icon={archive.icon}
          tip={archive.title}
          aria-label="Archived"
          aria-pressed={showsArchive}
          onPress={archive.run}
        >
          {!isNarrow && "Archived"}
        </Button>
        {mayControl && (
          <Button variant="primary" icon={Plus} keys={start.keys} onPress={start.run}>
            {start.title}
          </Button>
        )}
      </header>
      {showsArchive ? (
        <Archive sessions={sessions} />
      ) : sessions.length > 0 ? (
        <div className="session-lanes">
          {lanes
            .filter((lane) => lane !== "Unreachable" || sessions.some((it) => shownIn(it) === lane))
            .map((lane) => (
              <LaneView key={lane} lane={lane} sessions={sessions.filter((it) => shownIn(it) === lane)}>
                {lane === "Finished" && clear && (
                  <Button
                    variant="quiet"
                    tip="Remove them, but for those with a worktree"
                    keys={clear.keys}
                    onPress={clear.run}
                  >
                    Clear
                  </Button>
                )}
              </LaneView>
            ))}
        </div>
      ) : group ? (
        <Empty
          icon={FolderTree}
          title="No sessions in this group"
          text="Start one, or move one here from its menu."
        >
          <Button onPress={() => setView({ group: undefined })}>Show all groups</Button>
        </Empty>
      ) : (
        <Empty
          icon={SquareTerminal}
          title="No sessions"
          text="Start an agent or a shell in any folder. The agents of running tasks, and those in your tmux, appear here too."
        />
      )}
      {dialog === "start" && <NewSession group={group} onClose={() => setView({ dialog: undefined })} />}
    </div>
  );
}

function GroupFilter({ value = "", onChange }: { value?: string; onChange: (group: string) => void }) {
  const known = useGroupNames();
  const chosen = known.find((name) => groupKey(name) === groupKey(value));
  const names = value && !chosen ? [...known, value] : known;
  if (names.length === 0) return null;
  return (
    <Select
      className="group-filter"
      aria-label="Filter by group"
      value={chosen ?? value}
      options={[{ value: "", label: "All groups" }, ...names.map((name) => ({ value: name, label: name }))]}
      onChange={onChange}
    />
  );
}
