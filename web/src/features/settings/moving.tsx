import { useMutation } from "@tanstack/react-query";
import { Import } from "lucide-react";
import { useState } from "react";
import { api, ok } from "@/api/client";
import type { Schemas } from "@/api/types";
import { listFolder } from "@/parts/folder-browser";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { Sentence } from "@/ui/error-text";
import { TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { count } from "@/ui/format";

export function Moving() {
  const [isOpen, setOpen] = useState(false);
  const command = { title: "Import from Agent Deck…", icon: Import, run: () => setOpen(true) };
  useCommands([command]);
  return (
    <section className="stack">
      <h2>Moving in and out</h2>
      <div>
        <Button icon={command.icon} onPress={command.run}>
          {command.title}
        </Button>
      </div>
      <p className="muted">
        <Sentence text="To uninstall, run `agentboard uninstall` in a terminal, since it stops this page's daemon. It takes back all that we wrote into your agents' settings, and refuses to remove unmerged work. `--keep-data` keeps your tasks and worktrees." />
      </p>
      {isOpen && <ImportDialog onClose={() => setOpen(false)} />}
    </section>
  );
}

function ImportDialog({ onClose }: { onClose: () => void }) {
  const [profile, setProfile] = useState("");
  const [folder, setFolder] = useState("");
  const importing = useMutation({
    async mutationFn() {
      const dir = folder.trim() ? (await listFolder(folder.trim())).path : null;
      return ok(api.POST("/api/imports/agent-deck", { body: { profile: profile.trim() || null, dir } }));
    },
  });
  if (importing.data) return <Report imported={importing.data} onClose={onClose} />;
  return (
    <FormDialog title="Import from Agent Deck" action="Import" call={importing} onClose={onClose}>
      <p className="muted">
        This brings over its sessions, groups, custom tools and MCP servers. It starts nothing, replaces
        nothing here, and changes nothing there.
      </p>
      <div className="pairs">
        <TextField
          label="Profile"
          placeholder="Its default"
          autoFocus
          {...verbatim}
          value={profile}
          onChange={setProfile}
        />
        <TextField
          label="Folder"
          placeholder="Its usual place"
          {...verbatim}
          value={folder}
          onChange={setFolder}
        />
      </div>
    </FormDialog>
  );
}

function Report({ imported, onClose }: { imported: Schemas["Imported"]; onClose: () => void }) {
  const { sessions, groups, agents, accounts, servers, left } = imported;
  const kinds = { session: sessions, group: groups, agent: agents, account: accounts, "MCP server": servers };
  const brought = Object.entries(kinds).filter(([, names]) => names.length > 0);
  return (
    <Dialog title="Imported from Agent Deck" onClose={onClose}>
      {brought.length === 0 ? (
        <p className="muted">There was nothing new to bring over.</p>
      ) : (
        <ul className="rows plain-list" aria-label="Brought over">
          {brought.map(([kind, names]) => (
            <li key={kind} className="sentence">
              <b>{count(names.length, kind)}:</b> {names.join(", ")}
            </li>
          ))}
        </ul>
      )}
      {left.length > 0 && (
        <>
          <h3>Left behind</h3>
          <ul className="rows plain-list" aria-label="Left behind">
            {left.map((line, index) => (
              <li key={index}>
                <Sentence text={line} />
              </li>
            ))}
          </ul>
        </>
      )}
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Done
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
