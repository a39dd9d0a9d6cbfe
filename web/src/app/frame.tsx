import "./frame.css";
import { Outlet } from "@tanstack/react-router";
import { useState } from "react";
import { useProject } from "@/api/live";
import { Palette } from "@/features/palette/palette";
import { ShortcutList } from "@/features/palette/shortcut-list";
import { TaskForm } from "@/features/task-form/task-form";
import { useScope } from "@/parts/scope";
import { useShortcuts } from "@/ui/commands";
import { Alerts } from "./alerts";
import { Banners } from "./banners";
import { NotFound } from "./broken";
import { useAppCommands } from "./commands";
import { SideBar } from "./side-bar";
import { TopBar } from "./top-bar";

export function Frame() {
  const [overlay, setOverlay] = useState<"palette" | "shortcuts">();
  const close = () => setOverlay(undefined);
  const scope = useScope();
  const project = useProject(scope);
  useShortcuts();
  useAppCommands(setOverlay);

  return (
    <div className="frame">
      <SideBar onHelp={() => setOverlay("shortcuts")} />
      <TopBar onPalette={() => setOverlay("palette")} />
      <main>
        <Banners />
        {scope && !project ? <NotFound what={`project called ${scope}`} /> : <Outlet />}
      </main>
      {overlay === "palette" && <Palette onClose={close} />}
      {overlay === "shortcuts" && <ShortcutList onClose={close} />}
      <TaskForm />
      <Alerts />
    </div>
  );
}
