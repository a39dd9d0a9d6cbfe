// The actions that need a few words first.

import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, ofTask, ok } from "@/api/client";
import { expectTask, useProject, useSession } from "@/api/live";
import { AgentField } from "@/parts/agent-field";
import { MarkdownEditor } from "@/parts/attachments";
import { asText, isWritten, useDrafts } from "@/parts/review-drafts";
import { taskPage, useScope } from "@/parts/scope";
import { SwitchAccount } from "@/parts/switch-account";
import { check, retry } from "@/parts/task-calls";
import { identityKey, type TaskIdentity } from "@/parts/task-identity";
import { Button } from "@/ui/button";
import type { Command } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { count } from "@/ui/format";
import { useDraft } from "@/ui/stored";
import type { DialogProps } from "./action";

export function useFollowUpDraft(task: TaskIdentity) {
  return useDraft(`follow-up:${identityKey(task)}`);
}

export function useOverrideDraft(task: TaskIdentity) {
  return useDraft(`override:${identityKey(task)}`);
}

export function FollowUpDialog({ task, onClose }: DialogProps) {
  const navigate = useNavigate();
  const scope = useScope();
  const [text, setText] = useFollowUpDraft(task);
  const [drafts, setDrafts] = useDrafts(task);
  const [carries, setCarries] = useState(true);
  const unsent = drafts.filter(isWritten);
  const carried = carries ? unsent.map(asText) : [];
  const isEmpty = !text.trim() && carried.length === 0;
  // The first line becomes the title.
  const body = { text: [text.trim() || `Address the comments on ${task.id}`, ...carried].join("\n\n") };
  const followUp = useMutation({
    mutationFn: () =>
      ok(api.POST("/api/projects/{project}/tasks/{id}/follow-up", { params: ofTask(task), body })),
    onSuccess(next) {
      expectTask(next);
      setText("");
      if (carries) setDrafts(undefined);
      onClose();
      void navigate(taskPage(next, scope));
    },
  });
  const submit = () => !isEmpty && !followUp.isPending && followUp.mutate();
  return (
    <Dialog title={`Follow up on ${task.id}`} onClose={onClose}>
      <p className="muted">This queues a new task, whose agent carries on the conversation of this one.</p>
      <MarkdownEditor
        aria-label="What next"
        placeholder="What next?"
        autoFocus
        rows={3}
        value={text}
        onChange={setText}
        onSubmit={submit}
        buttons={(isUploading) => (
          <Button
            variant="primary"
            keys="Enter"
            isDisabled={isEmpty}
            isPending={followUp.isPending || isUploading}
            onPress={submit}
          >
            Queue
          </Button>
        )}
      />
      {unsent.length > 0 && (
        <Checkbox checked={carries} onChange={setCarries}>
          Include my {count(unsent.length, "unsent comment")} on its changes
        </Checkbox>
      )}
      <ErrorText error={followUp.error} />
    </Dialog>
  );
}

export function SwitchAccountDialog({ task, onClose }: DialogProps) {
  const session = useSession(task.run?.session);
  return session ? <SwitchAccount session={session} onClose={onClose} /> : null;
}

export function RetryDialog({ task, onClose }: DialogProps) {
  const project = useProject(task.project);
  const [agent, setAgent] = useState("");
  const [minutes, setMinutes] = useState("");
  const [fresh, setFresh] = useState(false);
  const again = useMutation({
    mutationFn: () =>
      retry(task, { fresh, agent: agent || null, timeLimit: minutes ? Number(minutes) : null }),
    onSuccess: onClose,
  });
  return (
    <Dialog title={`Retry ${task.id}`} onClose={onClose}>
      <Form onSubmit={() => again.isPending || again.mutate()}>
        <AgentField project={project} none="No change" value={agent} onChange={setAgent} />
        <TextField
          label="Time limit (minutes)"
          type="number"
          min={1}
          max={240}
          placeholder={`${task.run?.timeLimit ?? "No change"}`}
          value={minutes}
          onChange={setMinutes}
        />
        <Checkbox checked={fresh} onChange={setFresh}>
          Start again from the base, and set the work so far aside
        </Checkbox>
        <ErrorText error={again.error} />
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter" autoFocus isPending={again.isPending}>
            Retry
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

export function OverrideDialog({ task, onClose }: DialogProps) {
  const [reason, setReason] = useOverrideDraft(task);
  const override = useMutation({
    mutationFn: () => check(task, { override: reason }),
    onSuccess() {
      setReason("");
      onClose();
    },
  });
  return (
    <Dialog title="Override the check" onClose={onClose}>
      <Form onSubmit={() => override.isPending || override.mutate()}>
        <TextField
          label="Reason"
          hint="The work goes to review as it is, and the reason is written to the task."
          required
          autoFocus
          value={reason}
          onChange={setReason}
        />
        <ErrorText error={override.error} />
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter" isPending={override.isPending}>
            Let it through
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

export function UnsentDialog({
  unsent,
  command,
  onClose,
}: {
  unsent: number;
  command: Command;
  onClose: () => void;
}) {
  function goOn() {
    onClose();
    command.run();
  }
  return (
    <Dialog title={`You have ${count(unsent, "unsent comment")}`} onClose={onClose}>
      <p className="muted">The agent has not seen what you wrote on its changes.</p>
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Go back
        </Button>
        <DecisionButton variant="primary" onPress={goOn}>
          {command.title} anyway
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}
