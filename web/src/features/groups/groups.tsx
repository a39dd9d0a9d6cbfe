import "./groups.css";
import { FolderTree, Plus } from "lucide-react";
import { useState } from "react";
import { useGroups } from "@/api/live";
import type { Group } from "@/api/types";
import { removeGroup } from "@/parts/group-calls";
import { parentOf } from "@/parts/group-names";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { Empty } from "@/ui/empty";
import { GroupEquipment } from "./group-equipment";
import { GroupForm } from "./group-form";
import { type GroupDialog, GroupRow } from "./group-row";

export default function Groups() {
  const groups = useGroups();
  const [open, setOpen] = useState<{ dialog: GroupDialog; group?: Group }>();
  const close = () => setOpen(undefined);
  const add = { title: "New group", icon: Plus, run: () => setOpen({ dialog: "new" }) };
  useCommands([add]);
  const { dialog, group } = open ?? {};
  const around = group && parentOf(group.name);

  return (
    <div className="page wide-page">
      <header>
        <div className="row">
          <h1 className="grow">Groups</h1>
          <Button icon={Plus} onPress={add.run}>
            {add.title}
          </Button>
        </div>
        <p className="muted sentence">
          A group's settings hold for its sessions and tasks, and for the groups inside it.{" "}
          <code>#work/billing</code> in a to-do puts it in one.
        </p>
      </header>
      {groups.length === 0 && (
        <Empty
          icon={FolderTree}
          title="No groups yet"
          text="Make one to give its sessions a folder, an account, variables, servers and skills, or to limit how many of its tasks run at once."
        />
      )}
      {!!groups.length && (
        <ul className="rows plain-list" aria-label="Groups">
          {groups.map((group) => (
            <GroupRow
              key={group.name}
              group={group}
              beside={groups.filter(({ name }) => parentOf(name) === parentOf(group.name))}
              onOpen={(dialog) => setOpen({ dialog, group })}
            />
          ))}
        </ul>
      )}
      {dialog === "new" && <GroupForm inside={group?.name} taken={groups} onClose={close} />}
      {group && dialog === "edit" && <GroupForm group={group} onClose={close} />}
      {group && dialog === "equipment" && <GroupEquipment group={group.name} onClose={close} />}
      {group && dialog === "remove" && (
        <ConfirmRemoval
          what={`the group ${group.name}`}
          remove={() => removeGroup(group.name)}
          onClose={close}
        >
          Its settings are forgotten. Its sessions and tasks stay, {around ? `in ${around}` : "in no group"}.
        </ConfirmRemoval>
      )}
    </div>
  );
}
