import { useNavigate } from "@tanstack/react-router";
import { CircleStop, Copy, ListTodo, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Session } from "@/api/types";
import { taskPage, useScope } from "@/parts/scope";
import { copy } from "@/ui/copy";
import { toast, toastError } from "@/ui/toast";
import { remove, restart, stop } from "./calls";
import { ConfirmClear } from "./confirm-clear";

/** What can be done with a session, for a menu, buttons or the palette. */
export function useActions(session: Session) {
  const navigate = useNavigate();
  const scope = useScope();
  const { id, task, project, state } = session;
  const startAgain = () => restart(session, "").catch(toastError);
  const stopped = () => toast("Stopped.", task ? undefined : { title: "Restart", run: startAgain });
  const [isClearing, setClearing] = useState(false);
  const actions = [
    task &&
      project && {
        title: `Open ${task}`,
        icon: ListTodo,
        run: () => navigate(taskPage({ project, id: task }, scope)),
      },
    state !== "exited" && {
      title: "Copy attach command",
      icon: Copy,
      run: () => copy(`agentboard session attach ${id}`, `\`agentboard session attach ${id}\``),
    },
    state !== "exited" && {
      title: "Stop",
      icon: CircleStop,
      run: () => stop(session).then(stopped, toastError),
    },
    state === "exited" && !task && { title: "Restart", icon: RotateCw, run: startAgain },
    state === "exited" && !task && { title: "Clear", icon: Trash2, run: () => setClearing(true) },
  ].filter((action) => !!action);
  const dialog = isClearing && (
    <ConfirmClear what="this session" clear={() => remove(session)} onClose={() => setClearing(false)} />
  );
  return { actions, dialog };
}
