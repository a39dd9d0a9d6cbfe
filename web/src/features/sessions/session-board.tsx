import "./sessions.css";
import "./session-board.css";
import { Plus, SquareTerminal, Trash2 } from "lucide-react";
import { useState } from "react";
import { useSessions } from "@/api/live";
import type { Session } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { shortcuts } from "@/ui/shortcuts";
import { ClearFinished } from "./clear-finished";
import { LaneView } from "./lane-view";
import { laneOf, lanes } from "./lanes";
import { NewSession } from "./new-session";
import { useHeldCard } from "./writing";

export function SessionBoard() {
  const scope = useScope();
  const sessions = useSessions(({ project }) => !scope || project === scope);
  const held = useHeldCard();
  const shownIn = (session: Session) => (session.id === held.id ? held.lane : laneOf(session));
  const finished = sessions.filter((session) => laneOf(session) === "Finished");
  const [dialog, setDialog] = useState<"start" | "clear">();
  const { start, clear } = shortcuts.Sessions;
  useCommands([
    { ...start, icon: Plus, run: () => setDialog("start") },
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
      {dialog === "start" && <NewSession onClose={() => setDialog(undefined)} />}
      {dialog === "clear" && <ClearFinished onClose={() => setDialog(undefined)} />}
    </div>
  );
}
