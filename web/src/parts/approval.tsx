import "./approval.css";
import { useMutation } from "@tanstack/react-query";
import { Check, CheckCheck, X } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { api, ok } from "@/api/client";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import { useRulesAreOff } from "@/api/queries";
import type { Approval, Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { count } from "@/ui/format";
import { reveal } from "@/ui/reveal";
import { useSeenToEnd } from "@/ui/seen-to-end";
import { shortcuts } from "@/ui/shortcuts";
import { TextArea } from "@/ui/text-area";
import { toast, toastError } from "@/ui/toast";
import { hostOfApproval, PlaceBadges } from "./place-badges";
import { useDenialDraft } from "./reply-drafts";
import { approvalLook } from "./task-state";

const wishes: Partial<Record<Schemas["ToolKind"], string>> = {
  command: "asks to run",
  read: "asks to read",
  edit: "asks to edit",
  plan: "asks to carry out this plan",
  trust: "asks to trust this repository",
};

/** Completes "The agent …". */
export function asksTo({ kind, tool }: Approval): string {
  return (kind && wishes[kind]) ?? `asks to use ${tool}`;
}

export function RequestText({ approval, ...rest }: { approval: Approval } & ComponentProps<"pre">) {
  return (
    <pre className="request" data-dangerous={approval.dangerous || undefined} {...rest}>
      {reveal(approval.text)}
    </pre>
  );
}

function useAnswer(approval: Approval, onDenied?: () => void) {
  const { id, rules = [] } = approval;
  const host = hostOfApproval(approval);
  return useMutation({
    mutationKey: ["answer"],
    mutationFn: (body: Schemas["Answer"]) =>
      ok(api.POST("/api/approvals/{id}", { params: { path: { id } }, body })),
    onSuccess(_, { allow, always }) {
      if (!allow) onDenied?.();
      const added = `Added ${count(rules.length, "rule")}`;
      if (always) toast(host ? `${added} on ${host}.` : `${added}. You can change your rules in Settings.`);
    },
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
  const may = useMay();
  const mayAnswer = may("approvals:answer");
  const mayAllow = mayAnswer && (!approval.dangerous || may("approvals:dangerous"));
  const mayAddRules = mayAllow && may("admin");
  const [reason, setReason] = useDenialDraft(replyKey);
  const answer = useAnswer(approval, () => setReason(""));
  const [isSeen, request] = useSeenToEnd();
  const isAnswered = answer.isPending || answer.isSuccess;
  const isInert = !useHasSettled(approval.id) || isAnswered;
  const allow = () => answer.mutate({ allow: true });
  const allowAlways = () => answer.mutate({ allow: true, always: true });
  const hasRules = !!approval.rules?.length;
  const { icon: Icon, tone } = approvalLook(approval);
  const deny = () => answer.mutate({ allow: false, reason: reason.trim() || null });
  // One stray key must not let something dangerous through.
  const allowKeys = approval.dangerous ? undefined : shortcuts.Inbox.allow.keys;
  useCommands([
    mayAllow &&
      !isAnswered &&
      isSeen && { title: "Allow", keys: allowKeys, icon: Check, isInert, run: allow },
    mayAddRules &&
      !isAnswered &&
      isSeen &&
      hasRules && { title: alwaysTitle, icon: CheckCheck, run: allowAlways },
    mayAnswer && !isAnswered && { ...shortcuts.Inbox.deny, icon: X, isInert, run: deny },
  ]);

  return (
    <section className="approval panel stack" aria-label="Approval">
      <p className={`row ${tone}`}>
        <Icon />
        {agent} {asksTo(approval)}
        <PlaceBadges host={hostOfApproval(approval)} />
      </p>
      <RequestText ref={request} approval={approval} tabIndex={0} />
      {mayAllow && !isSeen && (
        <p className="needs-you">There is more. Scroll to the end of the request to allow it.</p>
      )}
      {approval.dangerous && (
        <p className="bad">
          Dangerous: this could destroy something or reach outside the project.{" "}
          {mayAllow ? "Read all of it first." : "It can be allowed only at your computer."}
        </p>
      )}
      {mayAnswer && (
        <div className="row wrap">
          {mayAllow && (
            <DecisionButton
              variant={approval.dangerous ? "danger" : "primary"}
              keys={allowKeys}
              isDisabled={!isSeen}
              isPending={isInert}
              onPress={allow}
            >
              Allow
            </DecisionButton>
          )}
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
      )}
      {mayAddRules &&
        (hasRules ? (
          <AlwaysAllow approval={approval} isDisabled={!isSeen} isPending={isInert} onPress={allowAlways} />
        ) : (
          !approval.dangerous && <NoRule />
        ))}
    </section>
  );
}

function NoRule() {
  return (
    <p className="small muted">
      {useRulesAreOff()
        ? "No rule applies while one of your dangerous rules does not parse."
        : "No rule can cover this request."}
    </p>
  );
}

const alwaysTitle = "Always allow this here";

function AlwaysAllow({
  approval,
  ...button
}: { approval: Approval } & ComponentProps<typeof DecisionButton>) {
  return (
    <div className="always-allow row wrap">
      <DecisionButton {...button}>{alwaysTitle}</DecisionButton>
      <p className="small muted sentence">
        Adds{" "}
        {approval.rules?.map((rule) => (
          <code key={rule}>{reveal(rule)}</code>
        ))}
      </p>
    </div>
  );
}

const longestOnCard = 160;

/** A request on a card. It can be allowed there only if all of it is on show. Key it like the panel. */
export function ApprovalBrief({ approval }: { approval: Approval }) {
  const answer = useAnswer(approval);
  // When another request comes or goes, the cards move, and this one may now be under the pointer.
  const all = useLive((state) => state.approvals.map(({ id }) => id).join());
  const isInert = !useHasSettled(all) || answer.isPending || answer.isSuccess;
  const may = useMay();
  const [showsRules, setShowsRules] = useState(false);
  const text = reveal(approval.text);
  const offersRules = may("admin") && !!approval.rules?.length;
  const isWhole = text.length <= longestOnCard && text.split("\n").length <= 4;
  return (
    <>
      <pre
        className={isWhole ? "request" : "request truncate"}
        data-dangerous={approval.dangerous || undefined}
      >
        {text.slice(0, longestOnCard)}
      </pre>
      {!may("approvals:answer") ? (
        approval.dangerous && <p className="small muted">Dangerous.</p>
      ) : isWhole && !approval.dangerous ? (
        <div className="approval-buttons row wrap">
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
          {offersRules && (
            <Button variant="quiet" aria-expanded={showsRules} onPress={() => setShowsRules(!showsRules)}>
              Always…
            </Button>
          )}
          {showsRules && offersRules && (
            <AlwaysAllow
              approval={approval}
              isPending={isInert}
              onPress={() => answer.mutate({ allow: true, always: true })}
            />
          )}
        </div>
      ) : (
        <p className="small muted">
          {approval.dangerous && "Dangerous. "}Open it to read the request and answer.
        </p>
      )}
    </>
  );
}
