import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useScope } from "@/parts/scope";
import { useCheckout } from "@/parts/session-checkout";
import { Checkbox, TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { useDraft } from "@/ui/stored";
import { TextAreaField } from "@/ui/text-area";
import { fork } from "./calls";
import type { DialogProps } from "./dialog-request";

export function Fork({ session, onClose }: DialogProps) {
  const navigate = useNavigate();
  const project = useScope();
  const [prompt, setPrompt] = useDraft(`fork:${session.id}`);
  const [title, setTitle] = useState("");
  const [worktree, setWorktree] = useState(true);
  const [branch, setBranch] = useState("");
  const mayHaveWorktree = useCheckout(session).data !== null;
  const forking = useMutation({
    // Left to itself, the daemon makes a worktree wherever there is a repository.
    mutationFn: () =>
      fork(session, { title, prompt, ...(worktree ? { branch: branch.trim() || null } : { worktree }) }),
    async onSuccess({ id }) {
      setPrompt("");
      onClose();
      if (location.pathname === "/canvas")
        await navigate({ to: "/canvas", search: { project, show: `card:${id}` } });
      else await navigate({ to: "/sessions/$id", params: { id }, search: { project } });
    },
  });
  return (
    <FormDialog title="Fork the session" action="Fork" call={forking} onClose={onClose}>
      <TextAreaField
        label="First message"
        hint="The fork starts with a copy of the conversation. This session is left as it is."
        placeholder="It can be empty."
        autoFocus
        rows={3}
        value={prompt}
        onChange={setPrompt}
        onSubmit={() => forking.isPending || forking.mutate()}
      />
      <TextField label="Title" placeholder={`${session.title} (fork)`} value={title} onChange={setTitle} />
      {mayHaveWorktree && (
        <Checkbox checked={worktree} onChange={setWorktree}>
          <span>
            In a worktree of its own <span className="muted">· with a copy of the uncommitted work</span>
          </span>
        </Checkbox>
      )}
      {mayHaveWorktree && worktree && (
        <TextField
          label="Branch name"
          placeholder="A new one"
          {...verbatim}
          value={branch}
          onChange={setBranch}
        />
      )}
    </FormDialog>
  );
}
