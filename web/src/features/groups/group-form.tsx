import { useMutation } from "@tanstack/react-query";
import { ApiError } from "@/api/error";
import { useGroups } from "@/api/live";
import type { Group } from "@/api/types";
import { AgentField } from "@/parts/agent-field";
import { changeGroup } from "@/parts/group-calls";
import { useGroupNames } from "@/parts/group-field";
import { groupKey, inherited, isWithin, parentOf } from "@/parts/group-names";
import { atATime, limitOptions } from "@/parts/limits";
import { Checkbox, SelectField, SuggestingField, TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { useStored } from "@/ui/stored";
import { TextAreaField } from "@/ui/text-area";

type Text = "name" | "dir" | "account" | "envFiles" | "parallel";
type Fields = Record<Text, string> & { sandbox: boolean };

interface Props {
  /** Without one, the form makes a new one. */
  group?: Group;
  /** The group that a new one goes in. */
  inside?: string;
  /** Those whose names a new one cannot have. */
  taken?: Group[];
  onClose: () => void;
}

const untouched: Partial<Fields> = {};

export function GroupForm({ group, inside, taken, onClose }: Props) {
  // Only what was edited is kept and sent, so a change from elsewhere is not taken back.
  const [edits, setEdits] = useStored(`draft:group:${group?.name ?? `${inside ?? ""}/`}`, untouched);
  const fields: Fields = {
    name: group?.name ?? (inside ? `${inside}/` : ""),
    dir: group?.dir ?? "",
    account: group?.account ?? "",
    envFiles: group?.envFiles.join("\n") ?? "",
    parallel: `${group?.parallel ?? 0}`,
    sandbox: group?.sandbox ?? false,
    ...edits,
  };
  const bind = (key: Text) => ({
    value: fields[key],
    onChange: (value: string) => setEdits({ ...edits, [key]: value }),
  });
  const save = useMutation({
    async mutationFn() {
      const twin = taken?.find(({ name }) => groupKey(name) === groupKey(fields.name));
      if (twin) {
        const error = `There is already a group ${twin.name}.`;
        throw new ApiError({ kind: "refused", error, hint: "Give another name, or edit that one." });
      }
      const { name, dir, account, envFiles, parallel, sandbox } = edits;
      return changeGroup(group?.name ?? fields.name, {
        name: group && name,
        dir: dir?.trim(),
        account,
        sandbox,
        envFiles: envFiles?.split("\n").flatMap((line) => line.trim() || []),
        parallel: parallel ? Number(parallel) : undefined,
      });
    },
    onSuccess() {
      onClose();
      setEdits(undefined);
    },
  });
  const groups = useGroups();
  const names = useGroupNames();
  const outer = groups.find((it) => it.sandbox && isWithin(parentOf(fields.name), it.name));
  function fallback(setting: "dir" | "account") {
    const value = inherited(groups, parentOf(fields.name) ?? "", setting);
    if (value) return `Inherited (${value})`;
    return setting === "account" ? "Automatic" : "None";
  }

  return (
    <FormDialog
      title={group ? `Edit ${group.name}` : "New group"}
      action={group ? "Save" : "Create"}
      call={save}
      onClose={onClose}
    >
      <SuggestingField
        label="Name"
        hint={`work/billing is billing inside work.${group ? " Another name moves it, with all that is in it." : ""}`}
        suggestions={names.map((name) => `${name}/`)}
        required
        autoFocus
        {...bind("name")}
      />
      <TextField
        label="Folder"
        hint="Where its sessions start."
        placeholder={fallback("dir")}
        className="mono"
        {...verbatim}
        {...bind("dir")}
      />
      <div className="pairs">
        <AgentField label="Account" none={fallback("account")} {...bind("account")} />
        <SelectField
          label="Tasks at once"
          options={[{ value: "0", label: "No limit of its own" }, ...limitOptions(group?.parallel, atATime)]}
          {...bind("parallel")}
        />
      </div>
      <TextAreaField
        label="Environment files"
        hint="A path on each line. Its sessions get their variables, and do not start while one is missing."
        className="mono"
        rows={2}
        {...verbatim}
        {...bind("envFiles")}
      />
      <Checkbox
        checked={fields.sandbox || !!outer}
        disabled={!!outer}
        onChange={(sandbox) => setEdits({ ...edits, sandbox })}
      >
        <span>
          In a sandbox{" "}
          <span className="muted">· {outer ? `${outer.name} says so` : "its sessions and tasks"}</span>
        </span>
      </Checkbox>
    </FormDialog>
  );
}
