import { useAgents } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { dollars } from "@/parts/usage";
import { percent } from "@/ui/format";
import { Table } from "./table";

interface Props {
  scores: Schemas["Score"][];
  /** `auto` goes by a project's own scores, so those of all projects say nothing of it. */
  isOfOneProject: boolean;
}

export function Scoreboard({ scores, isOfOneProject }: Props) {
  const agents = useAgents().data;
  return (
    <Table
      title="Scoreboard"
      headings={[
        "Agent",
        "Passed first try",
        "Landed",
        "Review rounds",
        "Cost per landed task",
        ...(isOfOneProject ? ["Used by auto"] : []),
      ]}
      rows={scores.map(({ agent, firstTries, passed, landed, reviewRounds, costPerLandedUsd, counts }) => ({
        key: agent,
        name: agents?.find(({ name }) => name === agent)?.label ?? agent,
        cells: [
          firstTries > 0 ? `${percent(passed / firstTries)} · ${passed} of ${firstTries}` : "–",
          landed,
          reviewRounds?.toFixed(1) ?? "–",
          costPerLandedUsd != null ? dollars(costPerLandedUsd) : landed > 0 ? "unknown" : "–",
          ...(isOfOneProject ? [counts ? "Yes" : "Too few tries"] : []),
        ],
      }))}
      note={`Review rounds are how often a landed task was sent back, and its cost includes the agent's failed runs.${
        isOfOneProject ? "" : " A project's tab shows the scores that auto goes by."
      }`}
    />
  );
}
