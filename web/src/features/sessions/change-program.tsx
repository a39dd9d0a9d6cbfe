import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useAccounts, useProject, useProjects } from "@/api/live";
import { accountIdOf } from "@/parts/accounts";
import { AgentField } from "@/parts/agent-field";
import { FolderBrowser } from "@/parts/folder-browser";
import { isInFolder } from "@/parts/paths";
import { joinWords, splitWords } from "@/parts/shell-words";
import { SelectField } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { toast } from "@/ui/toast";
import { change } from "./calls";
import type { DialogProps } from "./dialog-request";
import { ArgumentsField, shell } from "./program-fields";

export function ChangeProgram({ session, onClose }: DialogProps) {
  const [agent, setAgent] = useState(accountIdOf(session));
  const [dir, setDir] = useState(session.dir);
  const projects = useProjects().filter(({ path }) => path);
  const [typedArgs, setArgs] = useState<string>();
  const isSameAgent = (useAccounts().find(({ id }) => id === agent)?.agent ?? agent) === session.agent;
  // One agent's arguments mean nothing to another.
  const args = typedArgs ?? (isSameAgent ? joinWords(session.args) : "");
  const save = useMutation({
    mutationFn: async () =>
      change(session, {
        agent: agent === accountIdOf(session) ? undefined : agent,
        dir: dir === session.dir ? undefined : dir || "~",
        args: splitWords(args),
      }),
    onSuccess: ({ title, project }) => {
      // It leaves this tab.
      if (project !== session.project)
        toast(`${title} is now in ${projects.find(({ slug }) => slug === project)?.name ?? "no project"}.`);
      onClose();
    },
  });
  const action = session.state === "exited" ? "Change" : "Change and restart";
  return (
    <FormDialog title="Change agent, folder or arguments" action={action} call={save} onClose={onClose}>
      <AgentField project={useProject(session.project)} value={agent} onChange={setAgent} more={[shell]} />
      {!isSameAgent && <p className="muted">Another agent begins a new conversation.</p>}
      <ArgumentsField value={args} onChange={setArgs} />
      {projects.length > 0 && (
        <SelectField
          label="Project"
          value={projects.find(({ path }) => isInFolder(dir, path))?.path ?? ""}
          options={[
            { value: "", label: "As its folder says" },
            ...projects.map(({ path, name }) => ({ value: path ?? "", label: name })),
          ]}
          onChange={(path) => setDir(path || session.dir)}
        />
      )}
      <FolderBrowser label="Folder" value={dir} onChange={setDir} />
    </FormDialog>
  );
}
