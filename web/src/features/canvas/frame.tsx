import { useNavigate } from "@tanstack/react-router";
import { type NodeProps, NodeResizeControl } from "@xyflow/react";
import { Ellipsis, Pencil, Plus, Settings2, Trash2, X } from "lucide-react";
import { memo, useState } from "react";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import { removeGroup } from "@/parts/group-calls";
import { isWithin } from "@/parts/group-names";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { Menu } from "@/ui/menu";
import { close } from "./closing";
import { useAdding } from "./from-anywhere";
import { GroupName } from "./group-name";
import { leastSizes, nameOf } from "./things";

export function FrameNode({ id }: NodeProps) {
  const may = useMay();
  return (
    <>
      <Frame thing={id} />
      {may("tasks:control") && (
        <NodeResizeControl
          position="bottom-right"
          minWidth={leastSizes.frame.width}
          minHeight={leastSizes.frame.height}
        />
      )}
    </>
  );
}

/** The keys of the cards that this tab shows of a group, and of those inside it. */
export function cardsOf(group: string, scope: string | undefined): string[] {
  return [...useLive.getState().sessions.values()]
    .filter((it) => !it.archived && isWithin(it.group, group) && (!scope || it.project === scope))
    .map(({ id }) => `card:${id}`);
}

const Frame = memo(function Frame({ thing }: { thing: string }) {
  const name = nameOf(thing);
  const navigate = useNavigate();
  const project = useScope();
  const may = useMay();
  const [dialog, setDialog] = useState<"rename" | "remove">();
  const adding = useAdding(name).cards.map((entry) => ({ ...entry, keys: undefined }));
  const more = [
    may("admin") && { title: "Rename…", icon: Pencil, run: () => setDialog("rename") },
    may("admin") && {
      title: "Group settings",
      icon: Settings2,
      run: () => navigate({ to: "/settings/groups", search: { project } }),
    },
    may("sessions:control") && {
      title: "Close its cards",
      icon: X,
      run: () => close(cardsOf(name, project)),
    },
    may("admin") && { title: "Remove the group…", icon: Trash2, run: () => setDialog("remove") },
  ].filter((entry) => !!entry);
  return (
    <section className="canvas-frame">
      <header className="canvas-grip row">
        <h2 id={`title-${encodeURIComponent(thing)}`} className="grow truncate" title={name}>
          {name.split("/").at(-1)}
        </h2>
        <span className="canvas-buttons row nodrag">
          <Menu entries={adding}>
            <Button variant="quiet" icon={Plus} tip={`Add a card to ${name}`} />
          </Menu>
          <Menu entries={more}>
            <Button variant="quiet" icon={Ellipsis} tip={`More for ${name}`} />
          </Menu>
        </span>
      </header>
      {dialog === "rename" && <GroupName group={name} onClose={() => setDialog(undefined)} />}
      {dialog === "remove" && (
        <ConfirmRemoval
          what={`the group ${name}`}
          remove={() => removeGroup(name)}
          onClose={() => setDialog(undefined)}
        >
          Its settings are forgotten. Its sessions and tasks go on, in the group around it or in none.
        </ConfirmRemoval>
      )}
    </section>
  );
});
