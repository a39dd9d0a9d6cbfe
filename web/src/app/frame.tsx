import "./frame.css";
import { useLocation, useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { useProject } from "@/api/live";
import { BatchForm } from "@/features/batch-form/batch-form";
import { Palette } from "@/features/palette/palette";
import { ShortcutList } from "@/features/palette/shortcut-list";
import { useSessionDialog } from "@/features/sessions/dialog-request";
import { TaskForm } from "@/features/task-form/task-form";
import { useIsBatchFormOpen } from "@/parts/batch-form-request";
import { useScope } from "@/parts/scope";
import { useTemplateFormRequest } from "@/parts/template-form-request";
import { useShortcuts } from "@/ui/commands";
import { onDemand } from "@/ui/on-demand";
import { Alerts } from "./alerts";
import { AllowedScreen } from "./allowed-screen";
import { Banners } from "./banners";
import { NotFound } from "./broken";
import { useAppCommands } from "./commands";
import { DeviceAlerts } from "./device-alerts";
import { SideBar } from "./side-bar";
import { TopBar } from "./top-bar";

// Not the forms that one key opens: what is typed while their script loads would run as shortcuts.
const Explanation = onDemand(() => import("@/features/explanation/explanation"));
const SessionDialog = onDemand(() => import("@/features/sessions/dialogs"));
const TemplateForm = onDemand(() => import("@/features/templates/template-form"));

export function Frame() {
  const [overlay, setOverlay] = useState<"palette" | "shortcuts">();
  const close = () => setOverlay(undefined);
  const scope = useScope();
  const project = useProject(scope);
  const { why } = useSearch({ strict: false });
  const { template } = useTemplateFormRequest();
  const { request } = useSessionDialog();
  const isBatchFormOpen = useIsBatchFormOpen();
  const isCanvas = useLocation({ select: ({ pathname }) => pathname === "/canvas" });
  const navigate = useNavigate();
  const closeWhy = () =>
    navigate({ to: ".", search: (now: object) => ({ ...now, why: undefined }), replace: true });
  useShortcuts();
  useAppCommands(setOverlay);

  return (
    <div className="frame" data-canvas={isCanvas || undefined}>
      <SideBar onHelp={() => setOverlay("shortcuts")} />
      <TopBar onPalette={() => setOverlay("palette")} />
      <main>
        <Banners />
        {scope && !project ? <NotFound what={`project called ${scope}`} /> : <AllowedScreen />}
      </main>
      {overlay === "palette" && <Palette onClose={close} />}
      {overlay === "shortcuts" && <ShortcutList onClose={close} />}
      {why && <Explanation id={why} onClose={closeWhy} />}
      <TaskForm />
      {isBatchFormOpen && <BatchForm />}
      {template && <TemplateForm template={template} />}
      {request && <SessionDialog request={request} />}
      <Alerts />
      <DeviceAlerts />
    </div>
  );
}
