import {
  Check,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  CircleStop,
  CircleX,
  Clock,
  LoaderCircle,
  X,
} from "lucide-react";
import type { Schemas } from "@/api/types";
import type { Look } from "@/parts/task-state";
import { capitalised } from "@/ui/error-text";

type State = Schemas["FlowState"] | Schemas["StepState"];

export const looks: Record<State, Look> = {
  waiting: { icon: CircleDashed, tone: "muted" },
  running: { icon: LoaderCircle, tone: "working" },
  passed: { icon: Check, tone: "good" },
  yes: { icon: Check, tone: "good" },
  no: { icon: X, tone: "good" },
  failed: { icon: CircleX, tone: "bad" },
  unknown: { icon: CircleHelp, tone: "bad" },
  skipped: { icon: CircleMinus, tone: "muted" },
  stopped: { icon: CircleStop, tone: "muted" },
  missed: { icon: Clock, tone: "muted" },
};

export function StateMark({ state }: { state: State }) {
  const { icon: Icon, tone } = looks[state];
  return (
    <span className={`flow-state row fixed small ${tone}`}>
      <Icon />
      {capitalised(state)}
    </span>
  );
}

export function isOpen({ state }: { state: State }): boolean {
  return state === "waiting" || state === "running";
}
