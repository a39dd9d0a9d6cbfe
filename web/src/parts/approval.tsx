import "./approval.css";
import { useMutation } from "@tanstack/react-query";
import { Check, Hand, TriangleAlert, X } from "lucide-react";
import { api, ok } from "@/api/client";
import { useLive } from "@/api/live";
import type { Approval, Schemas } from "@/api/types";
import { useCommands } from "@/ui/commands";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { reveal } from "@/ui/reveal";
import { useSeenToEnd } from "@/ui/seen-to-end";
import { shortcuts } from "@/ui/shortcuts";
import { TextArea } from "@/ui/text-area";
import { toastError } from "@/ui/toast";
import { useDenialDraft } from "./reply-drafts";

/** Completes "The agent …". */
export function asksTo({ tool }: Approval): string {
  if (tool === "trust") return "asks to trust this repository";
  return tool === "Bash" ? "asks to run" : `asks to use ${tool}`;
}

function useAnswer({ id }: Approval, onDenied?: () => void) {
  return useMutation({
    mutationKey: ["answer"],
    mutationFn: (body: Schemas["Answer"]) =>
      ok(api.POST("/api/approvals/{id}", { params: { path: { id } }, body })),
    onSuccess: (_, { allow }) => allow || onDenied?.(),
    onError: toastError,
  });
}

interface Props {
  approval: Approval;
  agent: string;
  /** Of the task or session whose page this is. */
  replyKey: string;
}

/** The whole request and its answers, with their shortcuts. Give it the approval's id as its `key`. */
export function ApprovalPanel({ approval, agent, replyKey }: Props) {
  const [reason, setReason] = useDenialDraft(replyKey);
  const answer = useAnswer(approval, () => setReason(""));
  const [isSeen, request] = useSeenToEnd();
  const isAnswered = answer.isPending || answer.isSuccess;
  const isInert = !useHasSettled(approval.id) || isAnswered;
  const allow = () => answer.mutate({ allow: true });
  const deny = () => answer.mutate({ allow: false, reason: reason.trim() || null });
  // One stray key must not let something dangerous through.
  const allowKeys = approval.dangerous ? undefined : shortcuts.Inbox.allow.keys;
  useCommands([
    !isAnswered && isSeen && { title: "Allow", keys: allowKeys, icon: Check, isInert, run: allow },
    !isAnswered && { ...shortcuts.Inbox.deny, icon: X, isInert, run: deny },
  ]);

  return (
    <section className="approval panel stack" aria-label="Approval">
      <p className="row needs-you">
        <Hand />
        {agent} {asksTo(approval)}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long request scrolls by keyboard */}
      <pre ref={request} className="request" tabIndex={0}>
        {reveal(approval.text)}
      </pre>
      {!isSeen && <p className="needs-you">There is more. Scroll to the end of the request to allow it.</p>}
      {approval.dangerous && (
        <p className="row bad">
          <TriangleAlert />
          This could destroy something or reach outside the project. Read all of it first.
        </p>
      )}
      <div className="row wrap">
        <DecisionButton
          variant="primary"
          keys={allowKeys}
          isDisabled={!isSeen}
          isPending={isInert}
          onPress={allow}
        >
          Allow
        </DecisionButton>
        <DecisionButton keys={shortcuts.Inbox.deny.keys} isPending={isInert} onPress={deny}>
          Deny
        </DecisionButton>
        <TextArea
          className="denial"
          aria-label="Reason to deny"
          placeholder="Or deny, and say what to do instead"
          value={reason}
          onChange={setReason}
          onSubmit={() => reason.trim() && !isInert && deny()}
        />
      </div>
    </section>
  );
}

const longestOnCard = 160;

/** A request on a card. It can be allowed there only if all of it is on show. Key it like the panel. */
export function ApprovalBrief({ approval }: { approval: Approval }) {
  const answer = useAnswer(approval);
  // When another request comes or goes, the cards move, and this one may now be under the pointer.
  const all = useLive((state) => state.approvals.map(({ id }) => id).join());
  const isInert = !useHasSettled(all) || answer.isPending || answer.isSuccess;
  const text = reveal(approval.text);
  const isWhole = text.length <= longestOnCard && text.split("\n").length <= 4;
  return (
    <>
      <pre className={isWhole ? "request" : "request truncate"}>{text.slice(0, longestOnCard)}</pre>
      {isWhole && !approval.dangerous ? (
        <div className="approval-buttons row">
          <DecisionButton
            variant="primary"
            isPending={isInert}
            onPress={() => answer.mutate({ allow: true })}
          >
            Allow
          </DecisionButton>
          <DecisionButton isPending={isInert} onPress={() => answer.mutate({ allow: false })}>
            Deny
          </DecisionButton>
        </div>
      ) : (
        <p className="small muted">Open it to read the request and answer.</p>
      )}
    </>
  );
}
