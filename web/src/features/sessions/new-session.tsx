import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { X } from "lucide-react";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { useProjects } from "@/api/live";
import type { SessionPreset } from "@/api/types";
import { useAgent } from "@/parts/accounts";
import { AgentField } from "@/parts/agent-field";
import { FolderBrowser } from "@/parts/folder-browser";
import { useScope, useTargetProject } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, Field } from "@/ui/field";
import { useDraft, useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { toast } from "@/ui/toast";
import { start } from "./calls";
import { sendWithFiles } from "./first-message";

const shell = { value: "shell", label: "Shell" };

interface Props {
  /** With one, the form does not ask for an agent, and the session opens once it has started. */
  preset?: SessionPreset;
  onClose: () => Promise<void>;
}

export function NewSession({ preset, onClose }: Props) {
  const navigate = useNavigate();
  const scope = useScope();
  const [project] = useTargetProject();
  const [folder, setFolder] = useState(project?.path ?? "");
  const inProject = useProjects().find(({ path }) => path && `${folder}/`.startsWith(`${path}/`));
  const [picked, setAgent] = useStored("session-agent", "");
  const agent = preset?.agent ?? picked;
  const status = useAgent(agent);
  const hasOwnTerminal = !!status?.abilities.includes("own_terminal");
  const [ownTerminal, setOwnTerminal] = useState(false);
  const [critical, setCritical] = useState(false);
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
        // It gets no title here: one would count as set by hand, and keep the agent's own out.
        ownTerminal: ownTerminal && hasOwnTerminal,
        critical,
        local: preset?.local,
      });
      return { ...session, wasPrompted: hasFiles ? await sendWithFiles(session, prompt, files) : !!opening };
    },
    async onSuccess({ id, project, wasPrompted }) {
      setPrompt("");
      // Without a prompt, the next thing to do is to type. Outside this tab's project, it has no card here.
      const isHere = !scope || project === scope;
      await onClose();
      if (!isHere) toast("Its folder is outside that project, so the session is under All.");
      if (wasPrompted && isHere && !preset) return;
      await navigate({
        to: "/sessions/$id",
        params: { id },
        search: { project: isHere ? scope : undefined },
      });
    },
  });
  const submit = () => !starting.isPending && starting.mutate();
  const runs = [preset?.local?.model, status?.label].filter(Boolean).join(" with ");
  const title = preset && runs ? `New session: ${runs}` : "New session";

  return (
    <Dialog title={title} onClose={onClose}>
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
      {!preset && (
        <AgentField
          project={inProject}
          value={agent}
          onChange={setAgent}
          none="The default agent"
          more={[shell]}
        />
      )}
      <FolderBrowser label="Folder" value={folder} onChange={setFolder} />
      <div>
        {hasOwnTerminal && (
          <Checkbox checked={ownTerminal} onChange={setOwnTerminal}>
            <span>
              In its own terminal UI <span className="muted">· its requests do not come to the inbox</span>
            </span>
          </Checkbox>
        )}
        <Checkbox checked={critical} onChange={setCritical}>
          <span>
            Critical <span className="muted">· it is restarted if it fails</span>
          </span>
        </Checkbox>
      </div>
      <ErrorText error={starting.error} />
      <DialogButtons>
        <Button variant="primary" keys="Enter" isPending={starting.isPending} onPress={submit}>
          Start
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
