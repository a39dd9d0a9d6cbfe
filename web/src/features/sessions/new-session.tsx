import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { AgentField } from "@/parts/agent-field";
import { FolderBrowser } from "@/parts/folder-browser";
import { useScope, useTargetProject } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Field } from "@/ui/field";
import { useDraft, useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { start } from "./calls";

const shell = { value: "shell", label: "Shell" };

export function NewSession({ onClose }: { onClose: () => Promise<void> }) {
  const navigate = useNavigate();
  const scope = useScope();
  const [project] = useTargetProject();
  const [folder, setFolder] = useState(project?.path ?? "");
  const [agent, setAgent] = useStored("session-agent", "");
  const [prompt, setPrompt] = useDraft("new-session");

  const starting = useMutation({
    async mutationFn() {
      // The folder is as typed, perhaps with a tilde.
      const { path } = await ok(
        api.GET("/api/folders", { params: { query: { path: folder || undefined } } }),
      );
      return start({ dir: path, agent: agent || null, prompt: prompt.trim() ? prompt : null });
    },
    async onSuccess({ id, project }) {
      setPrompt("");
      // Without a prompt, the next thing to do is to type. Outside this tab's project, it has no card here.
      const isHere = !scope || project === scope;
      await onClose();
      if (prompt.trim() && isHere) return;
      await navigate({
        to: "/sessions/$id",
        params: { id },
        search: { project: isHere ? scope : undefined },
      });
    },
  });
  const submit = () => !starting.isPending && starting.mutate();

  return (
    <Dialog title="New session" onClose={onClose}>
      <Field label="Prompt">
        {(control) => (
          <TextArea
            {...control}
            autoFocus
            rows={3}
            placeholder={
              agent === shell.value ? "A command to run, or nothing" : "What should it do? It can be empty."
            }
            value={prompt}
            onChange={setPrompt}
            onSubmit={submit}
          />
        )}
      </Field>
      <AgentField value={agent} onChange={setAgent} none="The default agent" more={[shell]} />
      <FolderBrowser label="Folder" value={folder} onChange={setFolder} />
      <ErrorText error={starting.error} />
      <DialogButtons>
        <Button variant="primary" keys="Enter" isPending={starting.isPending} onPress={submit}>
          Start
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
