// What is shown in place of a screen that cannot be.

import { Link } from "@tanstack/react-router";
import { CircleAlert, Compass } from "lucide-react";
import { useEffect } from "react";
import { useConnection } from "@/api/connection";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";

export function Broken({ error }: { error: unknown }) {
  // A screen's script cannot load while the daemon is away, and only a reload makes the browser try again.
  useEffect(
    () =>
      useConnection.subscribe((now, before) => {
        if (now.status === "live" && before.status === "away") location.reload();
      }),
    [],
  );
  const isAway = useConnection(({ status }) => status === "away");
  if (isAway) {
    return (
      <Empty
        icon={CircleAlert}
        title="This screen is not loaded yet"
        text="It opens by itself when agentboard is back."
      />
    );
  }
  return (
    <Empty
      icon={CircleAlert}
      title="This screen could not be shown"
      text="Reloading usually helps, above all after an upgrade. Your drafts are kept."
    >
      <ErrorText error={error} />
      <Button onPress={() => location.reload()}>Reload</Button>
    </Empty>
  );
}

export function NotFound({ what = "such page" }: { what?: string; data?: unknown }) {
  return (
    <Empty icon={Compass} title={`There is no ${what}`} text="The link may be old or mistyped.">
      <Link className="button" to="/board">
        Go to the board
      </Link>
    </Empty>
  );
}
