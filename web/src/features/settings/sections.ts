import {
  Bot,
  CalendarCheck,
  ChartColumn,
  CircleDot,
  FolderTree,
  Frame,
  GitBranch,
  KeyRound,
  KeySquare,
  LayoutTemplate,
  Megaphone,
  Plug,
  Server,
  ShieldCheck,
  Smartphone,
  Sparkles,
  Trash2,
  UsersRound,
  WandSparkles,
  Workflow,
} from "lucide-react";

/** `has` is what each offers besides its settings. The search finds that, and its `words`. */
export const sections = [
  { id: "general", name: "General", has: "Notifications, and the version", words: "desktop check now" },
  {
    id: "appearance",
    name: "Appearance",
    has: "The theme, with a preview",
    words: "colour color dark light",
  },
  { id: "agents", name: "Agents", has: "Add an agent", words: "" },
  { id: "ground_rules", name: "Ground rules", has: "Instructions for every agent", words: "" },
  { id: "shortcuts", name: "Shortcuts", has: "Change the keys", words: "keyboard" },
  { id: "security", name: "Security", has: "Who may do what", words: "" },
  { id: "projects", name: "Projects", has: "A project's commands and statuses", words: "columns delete" },
  { id: "tasks", name: "Tasks", has: "How tasks are run", words: "" },
  { id: "integrations", name: "Integrations", has: "Import from Agent Deck", words: "" },
  { id: "advanced", name: "Advanced", has: "Edit the file config.toml", words: "" },
] as const;

export type Section = (typeof sections)[number]["id"];

/** The pages that a section leads to. Those of General are the screens that a phone's bar has no room for. */
export const pages = [
  { section: "agents", to: "/agents", icon: Bot, name: "Install and sign in", about: "And local models" },
  {
    section: "agents",
    to: "/accounts",
    icon: UsersRound,
    name: "Accounts",
    about: "The sign-ins that tasks run on",
  },
  {
    section: "security",
    to: "/settings/rules",
    icon: ShieldCheck,
    name: "Approval rules",
    about: "What agents may do without asking",
  },
  {
    section: "tasks",
    to: "/settings/groups",
    icon: FolderTree,
    name: "Groups",
    about: "What sessions and tasks have in common",
  },
  {
    section: "tasks",
    to: "/settings/templates",
    icon: LayoutTemplate,
    name: "Templates",
    about: "Tasks and lines that you write often",
  },
  {
    section: "tasks",
    to: "/usage",
    icon: ChartColumn,
    name: "Usage and budgets",
    about: "What was spent, and what may be",
  },
  {
    section: "integrations",
    to: "/settings/servers",
    icon: Plug,
    name: "MCP servers",
    about: "Declared once, for every agent",
  },
  {
    section: "integrations",
    to: "/settings/skills",
    icon: Sparkles,
    name: "Skills",
    about: "The pool, and who has which",
  },
  {
    section: "integrations",
    to: "/settings/hosts",
    icon: Server,
    name: "Hosts",
    about: "Other machines, reached by SSH",
  },
  {
    section: "integrations",
    to: "/settings/channels",
    icon: Megaphone,
    name: "Channels",
    about: "Desktop notifications, ntfy, chats, and the daily summary",
  },
  {
    section: "security",
    to: "/settings/secrets",
    icon: KeyRound,
    name: "Secrets",
    about: "For the commands of flows, webhooks and channels",
  },
  {
    section: "security",
    to: "/settings/phone",
    icon: Smartphone,
    name: "Phone",
    about: "Pair a device, over HTTPS on your network",
  },
  {
    section: "security",
    to: "/settings/tokens",
    icon: KeySquare,
    name: "Tokens",
    about: "For scripts, browsers and a wall screen",
  },
  {
    section: "agents",
    to: "/settings/conductors",
    icon: WandSparkles,
    name: "Conductors",
    about: "Agents that answer the routine for you",
  },
  { section: "general", to: "/flows", icon: Workflow, name: "Flows", about: "Work that starts by itself" },
  { section: "general", to: "/canvas", icon: Frame, name: "Canvas", about: "Every terminal, laid out" },
  { section: "general", to: "/usage", icon: ChartColumn, name: "Usage", about: "Tokens and costs" },
  {
    section: "general",
    to: "/branches",
    icon: GitBranch,
    name: "Branches",
    about: "Worktrees, history and Clean up",
  },
  { section: "general", to: "/issues", icon: CircleDot, name: "Issues", about: "What is open on GitHub" },
  { section: "general", to: "/summary", icon: CalendarCheck, name: "Summary", about: "What was done today" },
  { section: "general", to: "/bin", icon: Trash2, name: "Bin", about: "What was deleted" },
] as const;

/** Whether the texts together have every word that is searched for. */
export function matches(search: string, ...texts: (string | undefined)[]): boolean {
  const all = texts.join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
