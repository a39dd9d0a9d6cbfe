import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { useAccounts, useProject } from "@/api/live";
import type { Account, Session } from "@/api/types";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { SelectField } from "@/ui/field";
import { Form } from "@/ui/form";
import { percent } from "@/ui/format";
import { toast } from "@/ui/toast";
import { accountIdOf, fullnessOf, mayUse, troubleLooks } from "./accounts";

interface Props {
  session: Session;
  onClose: () => void;
  /** Its task has gone to another agent, which ends this session. */
  onHandedOver?: () => void;
}

export function SwitchAccount({ session, onClose, onHandedOver }: Props) {
  const project = useProject(session.project);
  const isSameAgent = ({ agent }: Account) => agent === session.agent;
  // Only a task's work can be handed to another agent.
  const others = useAccounts()
    .filter((account) => account.id !== accountIdOf(session) && (isSameAgent(account) || session.task))
    .filter((account) => mayUse(project, account))
    .sort((a, b) => Number(isSameAgent(b)) - Number(isSameAgent(a)));
  const [picked, pick] = useState("");
  const chosen = others.find(({ id }) => id === picked) ?? others[0];
  const move = useMutation({
    mutationFn(to: Account) {
      const params = { path: { id: session.id } };
      return ok(api.POST("/api/sessions/{id}/switch-account", { params, body: { account: to.id } }));
    },
    onSuccess(_, to) {
      toast(`Moved to ${to.label}.`);
      onClose();
      if (!isSameAgent(to)) onHandedOver?.();
    },
  });

  return (
    <Dialog title="Switch account" onClose={onClose}>
      {chosen ? (
        <Form onSubmit={() => move.isPending || move.mutate(chosen)}>
          <SelectField
            label="Account"
            autoFocus
            hint={
              isSameAgent(chosen)
                ? "The agent starts again on it, with its conversation."
                : "Another agent gets the same workspace and a short hand-off."
            }
            options={others.map((account) => ({ value: account.id, label: describe(account) }))}
            value={chosen.id}
            onChange={pick}
          />
          <ErrorText error={move.error} />
          <DialogButtons>
            <Button type="submit" variant="primary" isPending={move.isPending}>
              Switch
            </Button>
          </DialogButtons>
        </Form>
      ) : (
        <>
          <p className="muted">There is no other account that it may use.</p>
          <DialogButtons>
            <Link className="button" to="/accounts" search={{ dialog: "add" }}>
              Add an account
            </Link>
          </DialogButtons>
        </>
      )}
    </Dialog>
  );
}

function describe(account: Account): string {
  const { label, parked, windows } = account;
  if (parked) return `${label} · ${troubleLooks[parked.trouble].label.toLowerCase()}`;
  return windows.length > 0 ? `${label} · ${percent(fullnessOf(account))} full` : label;
}
