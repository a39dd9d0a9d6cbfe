import { Plus, X } from "lucide-react";
import { useId } from "react";
import { useTasks } from "@/api/live";
import { atATime, limitOptions } from "@/parts/limits";
import { changeQueue } from "@/parts/queue-calls";
import { Button } from "@/ui/button";
import { Input, Select } from "@/ui/field";
import { Form } from "@/ui/form";
import { useDraft } from "@/ui/stored";
import { toast } from "@/ui/toast";

/** 0 takes the limit away. */
const setLimit = (group: string, limit: number) => changeQueue({ groups: { [group]: limit } });

async function remove(group: string, limit: number) {
  if (await setLimit(group, 0))
    toast(`The group ${group} has no limit.`, { title: "Undo", run: () => setLimit(group, limit) });
}

/** The daemon takes `#Back End` and `back-end` for one group. */
function plain(name: string) {
  return name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
}

export function GroupLimits({ groups }: { groups: Record<string, number> }) {
  const [name, setName] = useDraft("group-limit");
  const list = useId();
  const known = new Set(useTasks(undefined).flatMap(({ group }) => group ?? []));
  const limits = Object.entries(groups);
  async function add() {
    const limited = Object.keys(groups).find((group) => plain(group) === plain(name));
    if (limited) document.getElementById(`${list}-${plain(limited)}`)?.focus();
    if (limited || (await setLimit(name, 1))) setName("");
  }

  return (
    <section className="stack" aria-label="Groups">
      <header>
        <h2>Groups</h2>
        <p className="muted sentence">
          <code>#name</code> in a to-do puts it in a group, which can have a limit too.
        </p>
      </header>
      {limits.length > 0 && (
        <ul className="rows plain-list">
          {limits.map(([group, limit]) => (
            <li key={group} className="row">
              <span className="grow truncate">{group}</span>
              <Select
                id={`${list}-${plain(group)}`}
                aria-label={`Limit of ${group}`}
                className="fixed"
                value={`${limit}`}
                options={limitOptions(limit, atATime)}
                onChange={(limit) => setLimit(group, Number(limit))}
              />
              <Button
                variant="quiet"
                icon={X}
                tip={`Remove the limit of ${group}`}
                onPress={() => remove(group, limit)}
              />
            </li>
          ))}
        </ul>
      )}
      <Form className="row" onSubmit={add}>
        <Input
          aria-label="Group"
          placeholder="A group's name"
          required
          list={list}
          value={name}
          onChange={setName}
        />
        <datalist id={list}>
          {[...known].map((group) => (
            <option key={group} value={group} />
          ))}
        </datalist>
        <Button type="submit" icon={Plus}>
          Add a limit
        </Button>
      </Form>
    </section>
  );
}
