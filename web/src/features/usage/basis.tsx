import { useMutation } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { api, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { toast } from "@/ui/toast";

/** What the figures rest on. */
export function Basis({ basis: { pricesDate, skippedLines } }: { basis: Schemas["Basis"] }) {
  const refresh = useMutation({
    mutationFn: () => ok(api.POST("/api/prices/refresh")),
    onSuccess: () => toast("Fetched the latest prices."),
  });
  const run = () => refresh.mutate();
  const mayRefresh = useMay()("admin");
  useCommands([mayRefresh && { title: "Refresh the prices", icon: RotateCw, run }]);
  return (
    <section className="stack" aria-label="Prices and logs">
      <div className="row">
        <p className="grow muted">
          The prices are of {pricesDate}.
          {skippedLines > 0 &&
            ` Skipped ${count(skippedLines, "line")} of the logs: cut, too long or not understood.`}
        </p>
        {mayRefresh && (
          <Button
            icon={RotateCw}
            tip="Fetch prices from the address in config.toml"
            isPending={refresh.isPending}
            onPress={run}
          >
            Refresh prices
          </Button>
        )}
      </div>
      <ErrorText error={refresh.error} />
    </section>
  );
}
