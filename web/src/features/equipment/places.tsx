import { Folder, FolderTree, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { useProjects } from "@/api/live";
import type { McpServer, Skill } from "@/api/types";
import type { Switch, Switching } from "@/parts/equipment";
import { useGroupNames } from "@/parts/group-field";
import { SwitchOutcome } from "@/parts/switch-outcome";
import { Button } from "@/ui/button";
import { Menu } from "@/ui/menu";

const words = {
  "mcp-servers": { add: "Switch on for…", remove: "Switch off for" },
  skills: { add: "Attach to…", remove: "Detach from" },
};

interface Props {
  kind: Switch["kind"];
  item: McpServer | Skill;
  switching: Switching;
  /** Before the projects and the groups. */
  children?: ReactNode;
}

/** The projects and groups that have a server or a skill, and a menu of the others. */
export function Places({ kind, item, switching, children }: Props) {
  const { name } = item;
  const projects = useProjects().map(({ slug, name }) => ({
    title: `Project ${name}`,
    icon: Folder,
    place: { project: slug },
    isOn: item.projects.includes(slug),
  }));
  const groups = useGroupNames().map((group) => ({
    title: `Group ${group}`,
    icon: FolderTree,
    place: { group },
    isOn: item.groups.includes(group),
  }));
  const places = [...projects, ...groups].map(({ place, ...it }) => ({
    ...it,
    run: () => switching.run({ kind, name, on: !it.isOn, ...place }),
  }));
  const others = places.filter(({ isOn }) => !isOn);

  return (
    <>
      <div className="row wrap">
        {children}
        {places
          .filter(({ isOn }) => isOn)
          .map(({ title, run }) => (
            <span key={title} className="chip row">
              <span className="truncate">{title}</span>
              <Button variant="quiet" icon={X} tip={`${words[kind].remove} ${title}`} onPress={run} />
            </span>
          ))}
        {others.length > 0 && (
          <Menu entries={others}>
            <Button variant="quiet" icon={Plus}>
              {words[kind].add}
            </Button>
          </Menu>
        )}
        {places.length === 0 && !children && (
          <p className="small muted">Add a project or a group to attach it to.</p>
        )}
      </div>
      <SwitchOutcome switching={switching} />
    </>
  );
}
