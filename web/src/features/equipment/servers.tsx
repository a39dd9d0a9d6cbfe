import "./equipment.css";
import { Pencil, Plug, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ofName } from "@/api/client";
import type { McpServer } from "@/api/types";
import { useServers, useSwitching } from "@/parts/equipment";
import { joinWords } from "@/parts/shell-words";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { Empty } from "@/ui/empty";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Checkbox } from "@/ui/field";
import { Places } from "./places";
import { type Fields, fieldsOf } from "./server-fields";
import { ServerForm } from "./server-form";

type Dialog = "form" | "remove";

export default function Servers() {
  const { data: servers, error } = useServers();
  const [{ dialog, server }, setOpen] = useState<{ dialog?: Dialog; server?: McpServer }>({});
  const close = () => setOpen({});
  // They outlast the dialog but are not stored, since a variable may hold a key.
  const [drafts, setDrafts] = useState(new Map<McpServer["name"] | undefined, Fields | undefined>());
  const add = { title: "Add a server", icon: Plus, run: () => setOpen({ dialog: "form" }) };
  useCommands([add]);

  return (
    <div className="page wide-page">
      <header>
        <div className="row">
          <h1 className="grow">MCP servers</h1>
          <Button icon={Plus} onPress={add.run}>
            {add.title}
          </Button>
        </div>
        <p className="muted">
          A session gets those that are on everywhere, for its project or for its group. Its own switches, in
          its menu, win.
        </p>
      </header>
      <ErrorText error={error} />
      {servers?.length === 0 && (
        <Empty
          icon={Plug}
          title="No servers yet"
          text="Add one by its command or its URL, and switch it on."
        />
      )}
      {!!servers?.length && (
        <ul className="rows plain-list" aria-label="Servers">
          {servers.map((server) => (
            <Row key={server.name} server={server} onOpen={(dialog) => setOpen({ dialog, server })} />
          ))}
        </ul>
      )}
      {dialog === "form" && (
        <ServerForm
          server={server}
          fields={drafts.get(server?.name) ?? fieldsOf(server)}
          onChange={(fields) => setDrafts(new Map(drafts).set(server?.name, fields))}
          onClose={close}
        />
      )}
      {server && dialog === "remove" && (
        <ConfirmRemoval
          what={server.name}
          remove={() => api.DELETE("/api/mcp-servers/{name}", { params: ofName(server.name) })}
          onClose={close}
        >
          Its variables, its headers and where it is on are forgotten. Running sessions keep it until their
          next start.
        </ConfirmRemoval>
      )}
    </div>
  );
}

function Row({ server, onOpen }: { server: McpServer; onOpen: (dialog: Dialog) => void }) {
  const { name, command, url, variables, headers, pool, everywhere, problem } = server;
  const switching = useSwitching();
  const actions = [
    { title: `Edit ${name}`, icon: Pencil, run: () => onOpen("form") },
    { title: `Remove ${name}`, icon: Trash2, run: () => onOpen("remove") },
  ];
  useCommands(actions);
  const secrets = [...variables, ...headers];
  return (
    <li className="equipment stack" aria-label={name}>
      <div className="row">
        <h2 className="truncate">{name}</h2>
        <span className="grow">{pool && <span className="chip">Pooled</span>}</span>
        {actions.map(({ title, icon, run }) => (
          <Button key={title} variant="quiet" icon={icon} tip={title} onPress={run} />
        ))}
      </div>
      <p className="mono muted sentence">
        {url ?? joinWords(command)}
        {secrets.length > 0 && ` · with ${secrets.join(", ")}`}
      </p>
      {problem && (
        <p className="bad">
          <Sentence text={problem} />
        </p>
      )}
      <Places kind="mcp-servers" item={server} switching={switching}>
        <Checkbox {...switching.bind({ kind: "mcp-servers", name }, everywhere)}>Everywhere</Checkbox>
      </Places>
    </li>
  );
}
