import {
  BookOpen,
  Bot,
  CalendarCheck,
  ChartColumn,
  CircleDot,
  Frame,
  GitBranch,
  History,
  Inbox,
  Settings,
  SquareKanban,
  SquareTerminal,
  Trash2,
  Workflow,
} from "lucide-react";
import { useMay } from "@/api/may";
import { useHasForge } from "@/parts/forge";
import { shortcuts } from "@/ui/shortcuts";

const places = [
  { to: "/inbox", name: "Inbox", icon: Inbox, shortcut: shortcuts.Anywhere.inbox },
  { to: "/board", name: "Board", icon: SquareKanban, shortcut: shortcuts.Anywhere.board },
  { to: "/sessions", name: "Sessions", icon: SquareTerminal, shortcut: shortcuts.Anywhere.sessions },
  { to: "/canvas", name: "Canvas", icon: Frame, shortcut: shortcuts.Anywhere.canvas },
  { to: "/flows", name: "Flows", icon: Workflow, shortcut: shortcuts.Anywhere.flows },
  { to: "/memory", name: "Memory", icon: BookOpen, shortcut: shortcuts.Anywhere.memory },
  { to: "/branches", name: "Branches", icon: GitBranch, shortcut: shortcuts.Anywhere.branches },
  { to: "/issues", name: "Issues", icon: CircleDot, shortcut: shortcuts.Anywhere.issues },
  { to: "/summary", name: "Summary", icon: CalendarCheck, shortcut: shortcuts.Anywhere.summary },
  { to: "/usage", name: "Usage", icon: ChartColumn, shortcut: shortcuts.Anywhere.usage },
  { to: "/agents", name: "Agents", icon: Bot, shortcut: shortcuts.Anywhere.agents },
  { to: "/activity", name: "Activity", icon: History, shortcut: shortcuts.Anywhere.activity },
  { to: "/bin", name: "Bin", icon: Trash2, shortcut: shortcuts.Anywhere.bin },
  { to: "/settings", name: "Settings", icon: Settings, shortcut: shortcuts.Anywhere.settings },
] as const;

/** The screens in the side bar. */
export function usePlaces(scope: string | undefined) {
  const may = useMay();
  const hasForge = useHasForge(scope);
  return places.filter(({ to }) => (to !== "/issues" || hasForge) && (to !== "/settings" || may("admin")));
}
