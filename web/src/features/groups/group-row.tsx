import { Link } from "@tanstack/react-router";
import { ArrowDown, ArrowUp, Ellipsis, Pencil, Plug, Plus, Trash2 } from "lucide-react";
import type { CSSProperties } from "react";
import { useSessions } from "@/api/live";
import type { Group } from "@/api/types";
import { changeGroup } from "@/parts/group-calls";
import { isWithin } from "@/parts/group-names";
import { atATime } from "@/parts/limits";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { count } from "@/ui/format";
import { Menu } from "@/ui/menu";
import { toastError } from "@/ui/toast";

export type GroupDialog = "new" | "edit" | "equipment" | "remove";

interface Props {
  group: Group;
  /** Those with the same parent, and itself, in order. */
  beside: Group[];
  onOpen: (dialog: GroupDialog) => void;
}

export function GroupRow({ group, beside, onOpen }: Props) {
  const { name, dir, account, envFiles, parallel, mcp, skills } = group;
  const path = name.split("/");
  const sessions = useSessions((session) => isWithin(session.group, name)).length;
  const place = beside.indexOf(group);
  const moveTo = (place: number) => () => changeGroup(name, { place }).catch(toastError);
  const edit = { title: `Edit ${name}`, icon: Pencil, run: () => onOpen("edit") };
  const more = [
    { title: "Servers and skills…", icon: Plug, run: () => onOpen("equipment") },
    { title: "New group inside…", icon: Plus, run: () => onOpen("new") },
    place > 0 && { title: "Move up", icon: ArrowUp, run: moveTo(place - 1) },
    place < beside.length - 1 && { title: "Move down", icon: ArrowDown, run: moveTo(place + 1) },
    { title: "Remove…", icon: Trash2, run: () => onOpen("remove") },
  ].filter((action) => !!action);
  useCommands([edit, ...more.map((action) => ({ ...action, title: `${name}: ${action.title}` }))]);
  const facts = [
    dir,
    account && `@${account}`,
    envFiles.length > 0 && count(envFiles.length, "environment file"),
    parallel && atATime(parallel),
    group.sandbox && "Sandbox",
    mcp.length > 0 && `Servers: ${mcp.join(", ")}`,
    skills.length > 0 && `Skills: ${skills.join(", ")}`,
  ].filter(Boolean);

  return (
    <li className="group-row row" aria-label={name} style={{ "--depth": path.length - 1 } as CSSProperties}>
      <div className="grow">
        <div className="row">
          <h2 className="truncate" title={name}>
            {path.length > 1 && <span className="muted">↳ </span>}
            {path.at(-1)}
          </h2>
          {sessions > 0 && (
            <Link className="link small fixed" to="/sessions" search={{ group: name }}>
              {count(sessions, "session")}
            </Link>
          )}
        </div>
        <p className="small muted sentence">{facts.join(" · ") || "No settings of its own"}</p>
      </div>
      <Button variant="quiet" icon={Pencil} tip={edit.title} onPress={edit.run} />
      <Menu entries={more}>
        <Button variant="quiet" icon={Ellipsis} tip={`More for ${name}`} />
      </Menu>
    </li>
  );
}
