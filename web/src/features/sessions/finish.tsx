import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { useState } from "react";
import { expectTask, useActiveTasks } from "@/api/live";
import { taskPage, useScope } from "@/parts/scope";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { TextField } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { toast, toastError } from "@/ui/toast";
import { finish } from "./calls";
import { type DialogProps, useSessionDialog } from "./dialog-request";

export function Finish({ session, onClose }: DialogProps) {
  const navigate = useNavigate();
  const scope = useScope();
  const isOwnPage = useParams({ strict: false }).id === session.id;
  // The session gives its worktree up to the task.
  const [worktree] = useState(session.worktree);
  const [task] = useActiveTasks(({ run }) => run?.worktree === worktree?.path);
  const [title, setTitle] = useState(session.title);
  // A check can take minutes, and the dialog may be closed meanwhile.
  const [request] = useState(useSessionDialog.getState().request);
  const isOpen = () => useSessionDialog.getState().request === request;
  const finishing = useMutation({
    mutationFn: () => finish(session, title),
    async onSuccess(made) {
      expectTask(made);
      const open = () => navigate(taskPage(made, scope));
      const isLeftBehind = isOwnPage && isOpen();
      toast(`${made.id}: ${made.reason}`, isLeftBehind ? undefined : { title: "Open", run: open });
      onClose();
      if (isLeftBehind) await open();
    },
    onError: (error) => isOpen() || toastError(error),
  });

  if (finishing.error && task) {
    return (
      <Dialog title="The work has not landed" onClose={onClose}>
        <div className="finish-refusal">
          <ErrorText error={finishing.error} />
        </div>
        <p className="muted">It is kept as {task.id}. Carry on from there.</p>
        <DialogButtons>
          <Link className="button primary" autoFocus {...taskPage(task, scope)}>
            Open {task.id}
          </Link>
        </DialogButtons>
      </Dialog>
    );
  }
  return (
    <FormDialog title="Finish the session" action="Merge and tidy" call={finishing} onClose={onClose}>
      <p className="sentence">
        This ends the session. Its work on <code>{worktree?.branch}</code> becomes a task, which is checked
        and lands on <code>{worktree?.target}</code>. The worktree and its branch then go.
      </p>
      <TextField
        label="Title"
        hint="For the commit and the task."
        autoFocus
        value={title}
        onChange={setTitle}
      />
      {finishing.isPending && (
        <p role="status" className="working">
          Checking and merging. It carries on if you close this.
        </p>
      )}
    </FormDialog>
  );
}
