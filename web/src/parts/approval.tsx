import "./approval.css";
import { useMutation } from "@tanstack/react-query";
import { Check, Hand, TriangleAlert, X } from "lucide-react";
import { api, ok } from "@/api/client";
import type { Approval, Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import { useDraft } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { toastError } from "@/ui/toast";

/** Completes "The agent …". */
export function asksTo({ tool }: Approval): string {
  if (tool === "trust") return "asks to trust this repository";
  return tool === "Bash" ? "asks to run" : `asks to use ${tool}`;
}

function useAnswer({ id }: Approval) {
  return useMutation({
    mutationFn: (body: Schemas["Answer"]) =>
      ok(api.POST("/api/approvals/{id}", { params: { path: { id } }, body })),
    onError: toastError,
  });
}

/** The whole request and its answers, with their shortcuts. Give it the approval's id as its `key`. */
export function ApprovalPanel({ approval, agent }: { approval: Approval; agent: string }) {
  const answer = useAnswer(approval);
  const [reason, setReason] = useDraft(`denial:${approval.id}`);
  const isAnswered = answer.isPending || answer.isSuccess;
  const allow = () => answer.mutate({ allow: true });
  const deny = () =>
    answer.mutateAsync({ allow: false, reason: reason.trim() || null }).then(
      () => setReason(""),
      () => {},
    );
  // One stray key must not let something dangerous through.
  const allowKeys = approval.dangerous ? undefined : shortcuts.Inbox.allow.keys;
  useCommands([
    !isAnswered && { title: "Allow", keys: allowKeys, icon: Check, run: allow },
    !isAnswered && { ...shortcuts.Inbox.deny, icon: X, run: deny },
  ]);

  return (
    <section className="approval panel stack" aria-label="Approval">
      <p className="row needs-you">
        <Hand />
        {agent} {asksTo(approval)}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long request scrolls by keyboard */}
      <pre className="request" tabIndex={0}>
        {approval.text}
      </pre>
      {approval.dangerous && (
        <p className="row bad">
          <TriangleAlert />
          This could destroy something or reach outside the project. Read all of it first.
        </p>
      )}
      <div className="row wrap">
        <Button variant="primary" keys={allowKeys} isPending={isAnswered} onPress={allow}>
          Allow
        </Button>
        <Button keys={shortcuts.Inbox.deny.keys} isPending={isAnswered} onPress={deny}>
          Deny
        </Button>
        <TextArea
          className="denial"
          aria-label="Reason to deny"
          placeholder="Or deny, and say what to do instead"
          value={reason}
          onChange={setReason}
          onSubmit={() => reason.trim() && !isAnswered && deny()}
        />
      </div>
    </section>
  );
}

const longestOnCard = 160;

/** A request on a card. It can be allowed there only if all of it is on show. Key it like the panel. */
export function ApprovalBrief({ approval }: { approval: Approval }) {
  const answer = useAnswer(approval);
  const isAnswered = answer.isPending || answer.isSuccess;
  const isWhole = approval.text.length <= longestOnCard && approval.text.split("\n").length <= 4;
  return (
    <>
      <pre className={isWhole ? "request" : "request truncate"}>{approval.text.slice(0, longestOnCard)}</pre>
      {isWhole && !approval.dangerous ? (
        <div className="approval-buttons row">
          <Button variant="primary" isPending={isAnswered} onPress={() => answer.mutate({ allow: true })}>
            Allow
          </Button>
          <Button isPending={isAnswered} onPress={() => answer.mutate({ allow: false })}>
            Deny
          </Button>
        </div>
      ) : (
        <p className="small muted">Open it to read the request and answer.</p>
      )}
    </>
  );
}
