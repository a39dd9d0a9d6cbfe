import "./sessions.css";
import "./session-board.css";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Plus, SquareTerminal, Trash2 } from "lucide-react";
import { useSessions } from "@/api/live";
import type { Session } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { count } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import { clearFinished } from "./calls";
import { ConfirmClear } from "./confirm-clear";
import { LaneView } from "./lane-view";
import { laneOf, lanes } from "./lanes";
import { NewSession } from "./new-session";
import { useHeldCard } from "./writing";

export default function SessionBoard() {
  const scope = useScope();
  const sessions = useSessions(({ project }) => !scope || project === scope);
  const held = useHeldCard();
  const shownIn = (session: Session) => (session.id === held.id ? held.lane : laneOf(session));
  const finished = sessions.filter((session) => laneOf(session) === "Finished");
  const { dialog } = useSearch({ from: "/sessions" });
  const navigate = useNavigate();
  // A dialog closes when the daemon answers, and by then the user may be on another page.
  const setDialog = (dialog?: "start" | "clear") =>
    navigate({ to: ".", search: (now: object) => ({ ...now, dialog }), replace: true });
  const { start, clear } = shortcuts.Sessions;
  useCommands([
    // The palette has it on every screen.
    { ...start, unlisted: true, run: () => setDialog("start") },
    finished.length > 0 && { ...clear, icon: Trash2, run: () => setDialog("clear") },
  ]);

  const startButton = (
    <Button variant="primary" icon={Plus} keys={start.keys} onPress={() => setDialog("start")}>
      {start.title}
    </Button>
  );
  return (
    <div className="session-board">
      {sessions.length === 0 ? (
        <Empty
          icon={SquareTerminal}
          title="No sessions"
          text="Start an agent or a shell in any folder. The agents of running tasks appear here too."
        >
          {startButton}
        </Empty>
      ) : (
        <>
          <header className="row">
            <h1 className="grow">Sessions</h1>
            {startButton}
          </header>
          <div className="session-lanes">
            {lanes.map((lane) => (
              <LaneView key={lane} lane={lane} sessions={sessions.filter((it) => shownIn(it) === lane)}>
                {lane === "Finished" && finished.length > 0 && (
                  <Button
                    variant="quiet"
                    tip={clear.title}
                    keys={clear.keys}
                    onPress={() => setDialog("clear")}
                  >
                    Clear
                  </Button>
                )}
              </LaneView>
            ))}
          </div>
        </>
      )}
      {dialog === "start" && <NewSession onClose={() => setDialog()} />}
      {dialog === "clear" && (
        <ConfirmClear
          what={count(finished.length, "finished session")}
          clear={() => clearFinished(scope)}
          onClose={() => setDialog()}
        />
      )}
    </div>
  );
}
