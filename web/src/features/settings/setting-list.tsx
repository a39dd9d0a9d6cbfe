import { useState } from "react";
import type { Setting } from "@/api/types";
import { changeSettings, useSettings } from "@/parts/settings-calls";
import { Button } from "@/ui/button";
import { count } from "@/ui/format";
import { toast, toastError } from "@/ui/toast";
import { SettingRows } from "./setting-row";

interface Props {
  settings: Setting[];
  /** The heading above it, which is not repeated. */
  under?: string;
  unfolds?: boolean;
}

/** Under the headings of their tables. Those of an agent, a group or the like are folded under its name. */
export function SettingList({ settings, under, unfolds = false }: Props) {
  return [...Map.groupBy(settings, ({ heading }) => heading)].map(([heading, members]) => (
    <section key={heading} className="stack setting-table" aria-label={heading || undefined}>
      {heading && heading !== under && <h3>{heading}</h3>}
      <SettingRows settings={members.filter(({ owner }) => !owner)} />
      {[...Map.groupBy(members, ({ owner }) => owner?.name)].map(
        ([name, own]) =>
          name && <Owner key={`${name} ${unfolds}`} name={name} settings={own} isOpenAtFirst={unfolds} />,
      )}
    </section>
  ));
}

function Owner({
  name,
  settings,
  isOpenAtFirst,
}: {
  name: string;
  settings: Setting[];
  isOpenAtFirst: boolean;
}) {
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  const table = settings[0]?.owner?.key ?? "";
  const inFile = (useSettings().data ?? []).filter(
    ({ owner, value }) => owner?.key === table && value !== null,
  );
  const changed = inFile.length;
  // The other tables have pages of their own, whose Remove also sees to what uses them.
  async function remove() {
    await changeSettings({ [table]: null });
    const values = Object.fromEntries(inFile.map(({ key, value }) => [key, value]));
    toast(`Took ${name} out of the file.`, {
      title: "Undo",
      run: () => changeSettings(values).catch(toastError),
    });
  }
  return (
    <details
      className="setting-owner"
      aria-label={name}
      open={isOpen}
      onToggle={({ newState }) => setOpen(newState === "open")}
    >
      <summary className="sentence">
        {name} {changed > 0 && <span className="muted">· {count(changed, "setting")} in the file</span>}
      </summary>
      {isOpen && <SettingRows settings={settings} />}
      {isOpen && changed > 0 && /^(agents|prices)\./.test(table) && (
        <Button variant="danger" onPress={() => remove().catch(toastError)}>
          Take {name} out of the file
        </Button>
      )}
    </details>
  );
}
