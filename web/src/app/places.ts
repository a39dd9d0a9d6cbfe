import { Inbox, Settings, SquareKanban } from "lucide-react";
import { shortcuts } from "@/ui/shortcuts";

/** The screens in the side bar. */
export const places = [
  { to: "/inbox", name: "Inbox", icon: Inbox, shortcut: shortcuts.Anywhere.inbox },
  { to: "/board", name: "Board", icon: SquareKanban, shortcut: shortcuts.Anywhere.board },
  { to: "/settings", name: "Settings", icon: Settings, shortcut: shortcuts.Anywhere.settings },
] as const;
