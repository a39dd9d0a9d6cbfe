import { Link } from "@tanstack/react-router";
import { TriangleAlert, Unplug } from "lucide-react";
import { useConnection } from "@/api/connection";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import type { Problem } from "@/api/types";
import { UpdateBanner } from "@/features/updates/update-banner";
import { isDesktop, reloadDesktop } from "@/parts/desktop";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Sentence } from "@/ui/error-text";
import { BudgetBanner } from "./budget-banner";
import { TryingBanners } from "./trying-banner";

export function Banners() {
  const isAway = useConnection(({ status }) => status === "away");
  const warnings = useLive((state) => state.warnings);
  const [first, ...others] = warnings;
  return (
    <div className="banners" role="status">
      {isAway && <Away />}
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
      <UpdateBanner />
    </div>
  );
}

function Away() {
  const failure = useConnection(({ failure }) => failure);
  const may = useMay();
  const remedy = isDesktop
    ? "If it has stopped, its agents work on: start it."
    : may("admin")
      ? "If it has stopped, its agents work on: run `agentboard daemon start`. If this was the demo, that has ended."
      : "If this is a phone, its access may have been turned off.";
  const text = failure
    ? `${failure.message} ${failure.hint ?? ""} Your drafts are kept, and this page catches up by itself.`
    : `agentboard is not answering. Your drafts are kept, and this page catches up once it is back. ${remedy}`;
  return (
    <div className="banner">
      <Unplug className="bad" />
      <Sentence text={text} />
      {isDesktop && !failure && <Button onPress={reloadDesktop}>Start it</Button>}
    </div>
  );
}

function Warning({ error, hint }: Problem) {
  const project = useScope();
  const may = useMay();
  const isOfChannel = useLive(({ channels }) =>
    channels.some(({ trouble }) => trouble && error.includes(trouble)),
  );
  return (
    <p>
      <Sentence text={`${error} ${hint ?? ""}`} />{" "}
      {isOfChannel && may("admin") && (
        <Link className="link" to="/settings/channels" search={{ project }}>
          Show channels
        </Link>
      )}
    </p>
  );
}
