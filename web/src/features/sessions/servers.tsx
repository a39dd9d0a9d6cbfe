import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { RotateCw } from "lucide-react";
import { useAgent } from "@/parts/accounts";
import { useServers, useSwitching } from "@/parts/equipment";
import { useScope } from "@/parts/scope";
import { restart } from "@/parts/session-commands";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Checkbox } from "@/ui/field";
import type { DialogProps } from "./dialog-request";

/** One session's own switches, which win over its group's and its project's. */
export function Servers({ session, onClose }: DialogProps) {
  const { id, state, atRest } = session;
  const project = useScope();
  const agent = useAgent(session.agent);
  const { data: servers, error } = useServers(id);
  const { bind, latest } = useSwitching();
  const restarting = useMutation({ mutationFn: () => restart(id) });
  if (agent && !agent.abilities.includes("board_tools")) {
    return (
      <Dialog title="Its MCP servers" onClose={onClose}>
        <p className="muted">{agent.label} takes no servers from us. Add them in its own settings.</p>
      </Dialog>
    );
  }

  const behind = servers?.filter(({ session: it }) => state !== "exited" && it?.on !== it?.loaded) ?? [];
  return (
    <Dialog title="Its MCP servers" onClose={onClose}>
      {servers?.length === 0 && <p className="muted">None is declared yet.</p>}
      {!!servers?.length && (
        <ul className="plain-list" aria-label="Servers">
          {servers.map(({ name, problem, session: own }) => (
            <li key={name}>
              <Checkbox {...bind({ kind: "mcp-servers", name, session: id }, !!own?.on)}>
                <span className="sentence">
                  {name} {own && <span className="muted">· from {own.source}</span>}
                </span>
              </Checkbox>
              {problem && (
                <p className="small bad">
                  <Sentence text={problem} />
                </p>
              )}
            </li>
          ))}
        </ul>
      )}
      {behind.length > 0 && (
        <p role="status" className="sentence">
          The change of {behind.map(({ name }) => name).join(", ")} needs a restart, which{" "}
          {agent?.abilities.includes("resume") ? "keeps the conversation" : "begins a new conversation"}
          {!atRest && " and ends the turn that is under way"}.
        </p>
      )}
      <ErrorText error={error ?? latest?.error ?? restarting.error} />
      <DialogButtons>
        <Link className="button" to="/settings/servers" search={{ project }}>
          Manage servers
        </Link>
        {behind.length > 0 && (
          <Button
            variant="primary"
            icon={RotateCw}
            isPending={restarting.isPending}
            onPress={() => restarting.mutate()}
          >
            Restart now
          </Button>
        )}
      </DialogButtons>
    </Dialog>
  );
}
