import "@xyflow/react/dist/base.css";
import "./canvas.css";
import "./side-bar.css";
import "./diagram.css";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { ReactFlowProvider } from "@xyflow/react";
import { holdKeys } from "@/parts/type-ahead";
import { ErrorText } from "@/ui/error-text";
import { useIsNarrow } from "@/ui/narrow";
import { useAttention } from "./attention";
import { canvasOf } from "./calls";
import { ConfirmClosing } from "./closing";
import { Diagram } from "./diagram";
import { GroupName } from "./group-name";
import { SideBar } from "./side-bar";
import { type Slots, SlotsContext } from "./slots";
import { Surface } from "./surface";

export function CanvasScreen({ slots }: { slots: Slots }) {
  const { project, view, dialog } = useSearch({ from: "/canvas" });
  const navigate = useNavigate();
  const hasBars = !useIsNarrow();
  const closeDialog = () =>
    navigate({ to: ".", search: (now: object) => ({ ...now, dialog: undefined }), replace: true });
  return (
    <SlotsContext value={slots}>
      <div className="canvas-screen">
        {hasBars && <SideBar side="left" />}
        <div className="canvas-middle">
          <ReactFlowProvider key={`${project} ${view}`}>
            {view === "diagram" ? <Diagram /> : <Canvas project={project} />}
          </ReactFlowProvider>
        </div>
        {hasBars && <SideBar side="right" />}
      </div>
      {dialog === "group" && <GroupName onClose={closeDialog} />}
      {dialog === "start" && (
        <slots.NewSession
          group={useAttention.getState().group}
          onClose={closeDialog}
          onStarted={({ id, project: own }) => {
            holdKeys();
            useAttention.setState({ typing: `card:${id}` });
            void navigate({
              to: "/canvas",
              search: { project: own === project ? project : undefined, show: `card:${id}` },
            });
          }}
        />
      )}
      <ConfirmClosing />
    </SlotsContext>
  );
}

function Canvas({ project }: { project: string | undefined }) {
  const { data, error } = useQuery(canvasOf(project));
  return data ? (
    <Surface canvas={data} />
  ) : (
    <div className="page">
      <ErrorText error={error} />
    </div>
  );
}
