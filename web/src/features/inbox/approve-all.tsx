import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, ok } from "@/api/client";
import { useLive, useSession } from "@/api/live";
import type { Approval } from "@/api/types";
import { asksTo, RequestText } from "@/parts/approval";
import { Button } from "@/ui/button";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { useSeenToEnd } from "@/ui/seen-to-end";
import { toast } from "@/ui/toast";

/** The pending requests of one project, or all. */
export function useApprovalsIn(scope: string | undefined): Approval[] {
  const approvals = useLive((state) => state.approvals);
  const sessions = useLive((state) => state.sessions);
  return useMemo(
    () => approvals.filter(({ session }) => !scope || sessions.get(session)?.project === scope),
    [approvals, sessions, scope],
  );
}

export function ApproveAll({ scope, onClose }: { scope: string | undefined; onClose: () => void }) {
  const pending = useApprovalsIn(scope);
  // One that comes while this is open has not been read, and so is not among them.
  const [opened] = useState(() => new Set(pending.map(({ id }) => id)));
  const shown = pending.filter(({ id }) => opened.has(id));
  const later = pending.length - shown.length;
  const [isSeen, list] = useSeenToEnd();
  const hasSettled = useHasSettled("opened");
  const approve = useMutation({
    mutationFn: () => ok(api.POST("/api/approvals", { body: { approvals: shown.map(({ id }) => id) } })),
    onSuccess({ allowed, left }) {
      const rest =
        left.length > 0 ? ` Left in the inbox, to answer one by one: ${count(left.length, "request")}.` : "";
      toast(`Allowed ${count(allowed.length, "request")}.${rest}`);
      onClose();
    },
  });

  return (
    <Dialog wide title="Approve all" onClose={onClose}>
      <p className="muted">
        {shown.length > 0
          ? "Dangerous requests, and those about trust or a plan, are left for you to answer one by one."
          : "These requests have all been answered."}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <ul ref={list} className="approve-all plain-list stack" aria-label="Requests" tabIndex={0}>
        {shown.map((approval) => (
          <Request key={approval.id} approval={approval} />
        ))}
      </ul>
      {!isSeen && <p className="needs-you">There is more. Scroll to the end of the list to approve it.</p>}
      {later > 0 && (
        <p className="muted">Not included: {count(later, "request")} that came after you opened this.</p>
      )}
      <ErrorText error={approve.error} />
      <DialogButtons>
        <Button onPress={onClose}>Cancel</Button>
        <DecisionButton
          variant="primary"
          isDisabled={!isSeen || shown.length === 0}
          isPending={!hasSettled || approve.isPending}
          onPress={() => approve.mutate()}
        >
          Approve all
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}

function Request({ approval }: { approval: Approval }) {
  const session = useSession(approval.session);
  const isLeft = approval.dangerous || approval.kind === "trust" || approval.kind === "plan";
  return (
    <li>
      <p className="row small">
        <span className="truncate">{session?.title ?? approval.task}</span>
        <span className={approval.dangerous ? "bad" : "muted"}>
          {approval.dangerous ? "Dangerous" : `${session?.agent ?? "It"} ${asksTo(approval)}`}
          {isLeft && ": left for you"}
        </span>
      </p>
      <RequestText approval={approval} />
    </li>
  );
}
