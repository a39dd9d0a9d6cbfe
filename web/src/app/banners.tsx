import { TriangleAlert, Unplug } from "lucide-react";
import { useConnection } from "@/api/connection";
import { useLive } from "@/api/live";
import type { Problem } from "@/api/types";
import { Sentence } from "@/ui/error-text";
import { BudgetBanner } from "./budget-banner";
import { TryingBanners } from "./trying-banner";

export function Banners() {
  const isAway = useConnection(({ status }) => status === "away");
  const failure = useConnection(({ failure }) => failure?.message);
  const warnings = useLive((state) => state.warnings);
  const [first, ...others] = warnings;
  return (
    <div className="banners" role="status">
      {isAway && (
        <div className="banner">
          <Unplug className="bad" />
          <Sentence text="agentboard is not answering. Your agents keep working and your drafts are kept. This page catches up by itself; if agentboard has stopped, run `agentboard daemon start`." />
          {failure && <Sentence text={failure} />}
        </div>
      )}
      {first && (
        <div className="banner">
          <TriangleAlert className="bad" />
          <div className="grow">
            <Warning {...first} />
            {others.length > 0 && (
              <details>
                <summary className="muted">{others.length} more</summary>
                {others.map((warning) => (
                  <Warning key={warning.error} {...warning} />
                ))}
              </details>
            )}
          </div>
        </div>
      )}
      <BudgetBanner />
      <TryingBanners />
    </div>
  );
}

function Warning({ error, hint }: Problem) {
  return (
    <p>
      <Sentence text={`${error} ${hint ?? ""}`} />
    </p>
  );
}
