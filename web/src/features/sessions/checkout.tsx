import { useMutation } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { Schemas, Session } from "@/api/types";
import { BranchField } from "@/parts/branch-field";
import { useCurrentCheckout } from "@/parts/session-checkout";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Form } from "@/ui/form";
import { count } from "@/ui/format";
import { Output } from "@/ui/output";
import { reveal } from "@/ui/reveal";
import { toast } from "@/ui/toast";

interface CheckoutProps {
  session: Session;
  /** The palette is about this session. */
  isCurrent?: boolean;
}

/** Its branch and uncommitted changes. Nothing outside a repository. */
export function Checkout({ session, isCurrent = true }: CheckoutProps) {
  const { data: checkout, refetch } = useCurrentCheckout(session);
  const may = useMay();
  const [isOpen, setOpen] = useState(false);
  const title =
    session.task || session.worktree || !may("sessions:control")
      ? "Show uncommitted changes"
      : "Switch branch…";
  function open() {
    void refetch();
    setOpen(true);
  }
  useCommands([isCurrent && checkout && { title, icon: GitBranch, run: open }]);
  if (!checkout || session.state === "unreachable") return null;
  const { branch, uncommitted } = checkout;
  return (
    <>
      <Button className="session-checkout small" variant="quiet" icon={GitBranch} tip={title} onPress={open}>
        <span className="truncate">
          {branch ?? "On no branch"}
          {uncommitted.length > 0 && ` · ${uncommitted.length} uncommitted`}
        </span>
      </Button>
      {isOpen && (
        <CheckoutDialog
          session={session}
          checkout={checkout}
          onSwitched={refetch}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

interface Props {
  session: Session;
  checkout: Schemas["CheckoutState"];
  onSwitched: () => Promise<unknown>;
  onClose: () => void;
}

function CheckoutDialog({
  session: { id, task, project, worktree },
  checkout: { branch, uncommitted },
  onSwitched,
  onClose,
}: Props) {
  const may = useMay();
  const [wanted, setWanted] = useState("");
  const change = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/sessions/{id}/checkout", {
          params: { path: { id } },
          body: { branch: wanted.trim() },
        }),
      ),
    async onSuccess(now) {
      await onSwitched();
      toast(`Its checkout is on \`${now.branch}\`.`);
      onClose();
    },
  });
  return (
    <Dialog title={branch ? `On ${branch}` : "On no branch"} onClose={onClose}>
      <p className="muted">
        {uncommitted.length > 0
          ? `Uncommitted changes in ${count(uncommitted.length, "file")}:`
          : "Nothing is uncommitted."}
      </p>
      {uncommitted.length > 0 && (
        <Output label="Uncommitted changes" from="start" text={reveal(uncommitted.join("\n"))} />
      )}
      {task ? (
        <p className="muted">It works on {task}, and so stays on this branch.</p>
      ) : worktree ? (
        <p className="muted">
          This is the branch of its own worktree, which Finish lands on {worktree.target}.
        </p>
      ) : (
        may("sessions:control") && (
          <Form onSubmit={() => change.isPending || change.mutate()}>
            <BranchField
              label="Switch to"
              hint="Uncommitted changes come along. Every session in this checkout gets the branch."
              required
              autoFocus
              project={project ?? undefined}
              value={wanted}
              onChange={setWanted}
            />
            <ErrorText error={change.error} />
            <DialogButtons>
              <Button type="submit" variant="primary" keys="Enter" isPending={change.isPending}>
                Switch
              </Button>
            </DialogButtons>
          </Form>
        )
      )}
    </Dialog>
  );
}
