import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useGroups, useProjects } from "@/api/live";
import { useMay } from "@/api/may";
import type { Session, SessionPreset } from "@/api/types";
import { useAgent } from "@/parts/accounts";
import { AgentField } from "@/parts/agent-field";
import { BranchField } from "@/parts/branch-field";
import { FolderBrowser, listFolder } from "@/parts/folder-browser";
import { GroupField } from "@/parts/group-field";
import { inherited, isWithin } from "@/parts/group-names";
import { HostField } from "@/parts/host-field";
import { isInFolder } from "@/parts/paths";
import { useScope, useTargetProject } from "@/parts/scope";
import { splitWords } from "@/parts/shell-words";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, TextField, verbatim } from "@/ui/field";
import { FileChips } from "@/ui/file-chips";
import { Form } from "@/ui/form";
import { useDraft, useStored } from "@/ui/stored";
import { TextAreaField } from "@/ui/text-area";
import { toast } from "@/ui/toast";
import { start } from "./calls";
import { sendWithFiles } from "./first-message";
import { ArgumentsField, shell } from "./program-fields";

interface Props {
  /** With one, the form does not ask for an agent, and the session opens once it has started. */
  preset?: SessionPreset;
  /** The one that the form starts with. */
  group?: string;
  /** In place of opening its page. */
  onStarted?: (session: Session) => void;
  onClose: () => Promise<void>;
}

export function NewSession({ preset, group: firstGroup = "", onStarted, onClose }: Props) {
  const navigate = useNavigate();
  const scope = useScope();
  const may = useMay();
  const [project] = useTargetProject();
  const [group, setGroup] = useState(firstGroup);
  const groups = useGroups();
  const [host, setHost] = useState("");
  const [hostFolder, setHostFolder] = useState("");
  const [hostAgent, setHostAgent] = useState("");
  const [groupFolder, groupAccount] = [inherited(groups, group, "dir"), inherited(groups, group, "account")];
  const [givenFolder, setFolder] = useState<string>();
  const folder = givenFolder ?? groupFolder ?? project?.path ?? "";
  const inProject = useProjects().find(({ path }) => !host && isInFolder(folder, path));
  const [usualAgent, setUsualAgent] = useStored("session-agent", "");
  const [givenAgent, setAgent] = useState<string>();
  // What was picked last time must not take a session off its group's account.
  const agent = preset?.agent ?? (host ? hostAgent : (givenAgent ?? (groupAccount ? "" : usualAgent)));
  const status = useAgent(host ? agent : agent || groupAccount);
  const hasOwnTerminal = !!status?.abilities.includes("own_terminal");
  const [ownTerminal, setOwnTerminal] = useState(false);
  const [critical, setCritical] = useState(false);
  const [sandbox, setSandbox] = useState(false);
  const sandboxedBy = inProject?.sandbox
    ? "project"
    : groups.some((it) => it.sandbox && isWithin(group, it.name)) && "group";
  const [args, setArgs] = useState("");
  const [worktree, setWorktree] = useState(false);
  const [branch, setBranch] = useState("");
  const [base, setBase] = useState("");
  const [prompt, setPrompt] = useDraft("new-session");
  const [files, setFiles] = useState<File[]>([]);

  async function chosenFolder() {
    if (host) return hostFolder.trim() || null;
    // Left out, it is the group's. Otherwise it is as typed, perhaps with a tilde.
    if (givenFolder === undefined && groupFolder) return null;
    return may("admin") ? (await listFolder(folder)).path : folder.trim() || "~";
  }
  const starting = useMutation({
    async mutationFn() {
      const dir = await chosenFolder();
      const hasFiles = files.length > 0 && !host;
      const opening = prompt.trim() && !hasFiles ? prompt : null;
      const session = await start({
        dir,
        group: group.trim() || null,
        args: splitWords(args),
        ...(worktree && { worktree, branch: branch.trim() || null, base: base.trim() || null }),
        agent: agent || null,
        prompt: opening,
        // It gets no title here: one would count as set by hand, and keep the agent's own out.
        ownTerminal: ownTerminal && hasOwnTerminal,
        critical,
        host: host || null,
        // A host knows nothing of this board's groups.
        sandbox: sandbox || (!!host && !!sandboxedBy),
        local: preset?.local,
      });
      return { ...session, wasPrompted: hasFiles ? await sendWithFiles(session, prompt, files) : !!opening };
    },
    async onSuccess({ wasPrompted, ...session }) {
      const { id, project } = session;
      setPrompt("");
      // Without a prompt, the next thing to do is to type. Outside this tab's project, it has no card here.
      const isHere = !scope || project === scope;
      await onClose();
      if (!isHere) toast("Its folder is outside that project, so the session is under All.");
      if (onStarted) return onStarted(session);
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
      <Form onSubmit={submit}>
        <TextAreaField
          label="Prompt"
          autoFocus
          rows={3}
          placeholder={
            agent === shell.value ? "A command to run, or nothing" : "What should it do? It can be empty."
          }
          value={prompt}
          onChange={setPrompt}
          onFiles={host ? undefined : (more) => setFiles([...files, ...more])}
          onSubmit={submit}
        />
        {!host && <FileChips files={files} onChange={setFiles} />}
        {!preset && <HostField value={host} onChange={setHost} />}
        <div className="pairs">
          <GroupField value={group} onChange={setGroup} />
          {!preset && (
            <AgentField
              project={inProject}
              host={host}
              value={agent}
              onChange={(picked) => {
                if (host) return setHostAgent(picked);
                setAgent(picked);
                setUsualAgent(picked);
              }}
              none={groupAccount && !host ? `The group's (${groupAccount})` : "Automatic"}
              more={[shell]}
            />
          )}
        </div>
        {host ? (
          <TextField
            label={`Folder on ${host}`}
            placeholder="The home folder there"
            className="mono"
            {...verbatim}
            value={hostFolder}
            onChange={setHostFolder}
          />
        ) : (
          <FolderBrowser label="Folder" value={folder} onChange={setFolder} />
        )}
        <ArgumentsField value={args} onChange={setArgs} />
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
          <Checkbox checked={sandbox || !!sandboxedBy} disabled={!!sandboxedBy} onChange={setSandbox}>
            <span>
              In a sandbox{" "}
              <span className="muted">
                · {sandboxedBy ? `its ${sandboxedBy} says so` : "of your files, it sees only its folder"}
              </span>
            </span>
          </Checkbox>
          <Checkbox checked={worktree} onChange={setWorktree}>
            <span>
              In a worktree of its own <span className="muted">· Finish merges it</span>
            </span>
          </Checkbox>
        </div>
        {worktree && (
          <div className="pairs">
            <TextField
              label="Branch name"
              placeholder="A new one"
              {...verbatim}
              value={branch}
              onChange={setBranch}
            />
            <BranchField
              label="Base branch"
              placeholder="The usual one"
              project={inProject?.slug}
              value={base}
              onChange={setBase}
            />
          </div>
        )}
        <div className="dialog-footer stack">
          <ErrorText error={starting.error} />
          <DialogButtons>
            <Button type="submit" variant="primary" keys="Enter" isPending={starting.isPending}>
              Start
            </Button>
          </DialogButtons>
        </div>
      </Form>
    </Dialog>
  );
}
