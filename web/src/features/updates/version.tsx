import { useMutation } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { api, ok } from "@/api/client";
import { useLive } from "@/api/live";
import { Button } from "@/ui/button";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Ago } from "@/ui/time";
import { Offer } from "./offer";

export function Version() {
  const updates = useLive((state) => state.updates);
  const check = useMutation({ mutationFn: () => ok(api.POST("/api/updates/check")) });
  if (!updates) return null;
  const { version, hasAddress, checked, newer, trouble } = updates;
  return (
    <section className="panel stack version" aria-label="Version">
      <div className="row">
        <p className="grow">
          agentboard {version}{" "}
          <span className="muted">
            {!hasAddress && "· It has no release address, so it looks for no updates."}
            {hasAddress && checked && (
              <>
                · {!newer && "The latest. "}Checked <Ago at={checked} />.
              </>
            )}
          </span>
        </p>
        {hasAddress && (
          <Button icon={RefreshCw} isPending={check.isPending} onPress={() => check.mutate()}>
            Check now
          </Button>
        )}
      </div>
      {trouble ? (
        <p className="bad" role="alert">
          <Sentence text={`${trouble.error} ${trouble.hint ?? ""}`} />
        </p>
      ) : (
        <ErrorText error={check.error} />
      )}
      {newer && (
        <div className="row">
          <Offer release={newer} />
        </div>
      )}
    </section>
  );
}
