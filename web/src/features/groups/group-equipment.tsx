import { Link } from "@tanstack/react-router";
import { type Switch, type Switching, useServers, useSkills, useSwitching } from "@/parts/equipment";
import { groupKey, isWithin } from "@/parts/group-names";
import { useScope } from "@/parts/scope";
import { SwitchOutcome } from "@/parts/switch-outcome";
import { Dialog } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox } from "@/ui/field";

export function GroupEquipment({ group, onClose }: { group: string; onClose: () => void }) {
  const [servers, skills] = [useServers(), useSkills()];
  const switching = useSwitching();
  return (
    <Dialog title={`Servers and skills of ${group}`} onClose={onClose}>
      <Choices kind="mcp-servers" items={servers.data} group={group} switching={switching} />
      <Choices kind="skills" items={skills.data} group={group} switching={switching} />
      <ErrorText error={servers.error ?? skills.error} />
      <SwitchOutcome switching={switching} />
    </Dialog>
  );
}

const kinds = {
  "mcp-servers": { title: "MCP servers", to: "/settings/servers" },
  skills: { title: "Skills", to: "/settings/skills" },
} as const;

interface Props {
  kind: Switch["kind"];
  items: { name: string; groups: string[]; everywhere?: boolean }[] | undefined;
  group: string;
  switching: Switching;
}

function Choices({ kind, items, group, switching }: Props) {
  const { title, to } = kinds[kind];
  const project = useScope();
  const isOwn = (name: string) => groupKey(name) === groupKey(group);
  return (
    <fieldset className="group-equipment">
      <legend>{title}</legend>
      {items?.map(({ name, groups, everywhere }) => {
        const outer = groups.find((it) => !isOwn(it) && isWithin(group, it));
        const anyway = everywhere ? "on everywhere" : outer && `on for all of ${outer}`;
        return (
          <Checkbox key={name} {...switching.bind({ kind, name, group }, groups.some(isOwn))}>
            <span className="sentence">
              {name} {anyway && <span className="muted">· already {anyway}</span>}
            </span>
          </Checkbox>
        );
      })}
      {items?.length === 0 && (
        <p className="muted">
          There are none yet.{" "}
          <Link className="link" to={to} search={{ project }}>
            Add one
          </Link>
        </p>
      )}
    </fieldset>
  );
}
