import { useNavigate } from "@tanstack/react-router";
import {
  Bell,
  FolderPlus,
  Keyboard,
  Layers,
  Plus,
  Search,
  Settings,
  SunMoon,
  UsersRound,
} from "lucide-react";
import { useProjects } from "@/api/live";
import { useMay } from "@/api/may";
import { useCanvasCommands } from "@/features/canvas/from-anywhere";
import { pages, sections } from "@/features/settings/sections";
import { openBatchForm } from "@/parts/batch-form-request";
import { askToNotify, useNotificationPermission } from "@/parts/notifications";
import { useScope } from "@/parts/scope";
import { changeSettings } from "@/parts/settings-calls";
import { openTaskForm } from "@/parts/task-form-request";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { usePlaces } from "./places";

/** The others have commands with shortcuts. */
const settingsPages = pages.filter(({ section, to }) => section !== "general" && to !== "/accounts");

/** What can be done from any screen. */
export function useAppCommands(show: (overlay: "palette" | "shortcuts") => void) {
  const navigate = useNavigate();
  const project = useScope();
  const places = usePlaces(project);
  const may = useMay();
  const hasProjects = useProjects().length > 0;
  const permission = useNotificationPermission();
  const { palette, newTask, newBatch, newBatchToo, accounts, conversations, help } = shortcuts.Anywhere;

  useCommands([
    { ...palette, unlisted: true, run: () => show("palette") },
    hasProjects &&
      may("tasks:create") && { ...newTask, icon: Plus, run: () => openTaskForm({ mode: "new" }) },
    hasProjects && may("groups:create") && { ...newBatch, icon: Layers, run: openBatchForm },
    hasProjects && may("groups:create") && { ...newBatchToo, unlisted: true, run: openBatchForm },
    ...places.map(({ to, icon, shortcut }) => ({
      ...shortcut,
      icon,
      run: () => navigate({ to, search: { project } }),
    })),
    may("sessions:control") && {
      title: shortcuts.Sessions.start.title,
      icon: Plus,
      run: () => navigate({ to: "/sessions", search: { project, dialog: "start" } }),
    },
    { ...accounts, icon: UsersRound, run: () => navigate({ to: "/accounts", search: { project } }) },
    may("sessions:control") && {
      ...conversations,
      icon: Search,
      run: () => navigate({ to: "/conversations", search: { project } }),
    },
    ...settingsPages.map(
      ({ to, name, icon }) =>
        may("admin") && {
          title: `Go to ${name}`,
          icon,
          run: () => navigate({ to, search: { project } }),
        },
    ),
    may("vault:write") &&
      hasProjects && {
        title: shortcuts.Memory.create.title,
        icon: Plus,
        run: () => navigate({ to: "/memory", search: { project, dialog: "new" } }),
      },
    may("admin") && {
      title: "Add a project",
      icon: FolderPlus,
      run: () => navigate({ to: "/projects/new" }),
    },
    ...["Automatic", "Light", "Dark"].map(
      (name) =>
        may("admin") && {
          title: `${name} theme`,
          icon: SunMoon,
          run: () => changeSettings({ "appearance.theme": name.toLowerCase() }).catch(toastError),
        },
    ),
    ...sections.map(
      ({ id, name }) =>
        may("admin") && {
          title: `Go to Settings: ${name}`,
          icon: Settings,
          run: () => navigate({ to: "/settings", search: { project, section: id } }),
        },
    ),
    ...useCanvasCommands(),
    permission === "default" && { title: "Turn on notifications", icon: Bell, run: askToNotify },
    { ...help, icon: Keyboard, run: () => show("shortcuts") },
  ]);
}
