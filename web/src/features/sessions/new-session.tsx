import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { X } from "lucide-react";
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
import { toast } from "@/ui/toast";
import { start } from "./calls";
import { sendWithFiles } from "./first-message";

const shell = { value: "shell", label: "Shell" };

export function NewSession({ onClose }: { onClose: () => Promise<void> }) {
  const navigate = useNavigate();
  const scope = useScope();
  const [project] = useTargetProject();
  const [folder, setFolder] = useState(project?.path ?? "");
  const [agent, setAgent] = useStored("session-agent", "");
  const [prompt, setPrompt] = useDraft("new-session");
  const [files, setFiles] = useState<File[]>([]);

  const starting = useMutation({
    async mutationFn() {
      // The folder is as typed, perhaps with a tilde.
      const { path } = await ok(
        api.GET("/api/folders", { params: { query: { path: folder || undefined } } }),
      );
      const hasFiles = files.length > 0;
      const opening = prompt.trim() && !hasFiles ? prompt : null;
      const session = await start({
        dir: path,
        agent: agent || null,
        prompt: opening,
        title: prompt.trim() || null,
      });
      return { ...session, wasPrompted: hasFiles ? await sendWithFiles(session, prompt, files) : !!opening };
    },
    async onSuccess({ id, project, wasPrompted }) {
      setPrompt("");
      // Without a prompt, the next thing to do is to type. Outside this tab's project, it has no card here.
      const isHere = !scope || project === scope;
      await onClose();
      if (!isHere) toast("Its folder is outside that project, so the session is under All.");
      if (wasPrompted && isHere) return;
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
            onFiles={(more) => setFiles([...files, ...more])}
            onSubmit={submit}
          />
        )}
      </Field>
      {files.length > 0 && (
        <ul className="plain-list row wrap" aria-label="Attachments">
          {files.map((file, index) => (
            <li key={index} className="chip row">
              <span className="truncate">{file.name}</span>
              <Button
                variant="quiet"
                icon={X}
                tip={`Remove ${file.name}`}
                onPress={() => setFiles(files.filter((other) => other !== file))}
              />
            </li>
          ))}
        </ul>
      )}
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
