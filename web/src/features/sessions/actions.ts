import { useNavigate } from "@tanstack/react-router";
import { Copy, ListTodo, RotateCw, Square } from "lucide-react";
import type { Session } from "@/api/types";
import { taskPage, useScope } from "@/parts/scope";
import { copy } from "@/ui/copy";
import { toast, toastError } from "@/ui/toast";
import { restart, stop } from "./calls";

/** What can be done with a session, for a menu, buttons or the palette. */
export function useActions(session: Session) {
  const navigate = useNavigate();
  const scope = useScope();
  const { id, task, project, state } = session;
  const startAgain = () => restart(session, "").catch(toastError);
  const stopped = () => toast("Stopped.", task ? undefined : { title: "Restart", run: startAgain });
  return [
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
    state !== "exited" && { title: "Stop", icon: Square, run: () => stop(session).then(stopped, toastError) },
    state === "exited" && !task && { title: "Restart", icon: RotateCw, run: startAgain },
  ].filter((action) => !!action);
}
