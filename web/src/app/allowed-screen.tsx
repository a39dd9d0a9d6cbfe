import { Link, Outlet, useLocation } from "@tanstack/react-router";
import { Lock } from "lucide-react";
import { useMay } from "@/api/may";
import type { Scope } from "@/api/types";
import { Empty } from "@/ui/empty";

const needs: [start: string, Scope][] = [
  ["/settings", "admin"],
  ["/projects/new", "admin"],
  ["/conversations", "sessions:control"],
];

/** Nothing links to a screen that the token cannot use, but a notification or a bookmark may. */
export function AllowedScreen() {
  const may = useMay();
  const scope = useLocation({ select: ({ pathname }) => needs.find(([it]) => pathname.startsWith(it))?.[1] });
  if (!scope || may(scope)) return <Outlet />;
  return (
    <Empty icon={Lock} title="Not on this device" text="Open this page on the computer that runs agentboard.">
      <Link className="button" to="/board">
        Go to the board
      </Link>
    </Empty>
  );
}
