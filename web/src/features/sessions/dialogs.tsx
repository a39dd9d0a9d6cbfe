import "./sessions.css";
import { useLocation, useNavigate } from "@tanstack/react-router";
import { type ComponentType, useCallback, useEffect, useState } from "react";
import { useSession } from "@/api/live";
import { taskPage, useScope } from "@/parts/scope";
import { SwitchAccount } from "@/parts/switch-account";
import { ChangeProgram } from "./change-program";
import { type DialogProps, type DialogRequest, useSessionDialog } from "./dialog-request";
import { Finish } from "./finish";
import { Fork } from "./fork";
import { Forward } from "./forward";
import { MoveToGroup } from "./move-to-group";
import { Notes } from "./notes";
import { Rename } from "./rename";
import { Servers } from "./servers";

const dialogs: Record<DialogRequest["kind"], ComponentType<DialogProps>> = {
  rename: Rename,
  notes: Notes,
  group: MoveToGroup,
  program: ChangeProgram,
  account: Account,
  servers: Servers,
  fork: Fork,
  forward: Forward,
  finish: Finish,
};

export default function SessionDialog({ request }: { request: DialogRequest }) {
  const session = useSession(request.session.id) ?? request.session;
  // An answer that comes late must not close the next dialog.
  const close = useCallback(
    () => useSessionDialog.setState((now) => (now.request === request ? { request: undefined } : now)),
    [request],
  );
  const page = useLocation({ select: ({ pathname }) => pathname });
  const [openedOn] = useState(page);
  useEffect(() => {
    if (page !== openedOn) close();
  }, [page, openedOn, close]);
  const Shown = dialogs[request.kind];
  return <Shown session={session} onClose={close} />;
}

function Account({ session, onClose }: DialogProps) {
  const navigate = useNavigate();
  const scope = useScope();
  const { task, project } = session;
  const openTask = () => task && project && navigate(taskPage({ project, id: task }, scope));
  return <SwitchAccount session={session} onClose={onClose} onHandedOver={openTask} />;
}
