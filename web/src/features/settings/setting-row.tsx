import { useMutation } from "@tanstack/react-query";
import { Eye, Undo2 } from "lucide-react";
import { useId, useState } from "react";
import type { Setting } from "@/api/types";
import { changeSettings } from "@/parts/settings-calls";
import { Button } from "@/ui/button";
import { capitalised, ErrorText, Sentence } from "@/ui/error-text";
import { Input, Select, verbatim } from "@/ui/field";
import { TextArea } from "@/ui/text-area";
import { toast, toastError } from "@/ui/toast";
import { fitsField, textOf, valueIn } from "./setting-text";

export function SettingRows({ settings }: { settings: Setting[] }) {
  if (settings.length === 0) return null;
  return (
    <ul className="rows plain-list">
      {settings.map((setting) => (
        <SettingRow key={setting.key} setting={setting} />
      ))}
    </ul>
  );
}

/** It is saved on Enter, or on leaving its field. What is refused stays there, with the cause. */
function SettingRow({ setting }: { setting: Setting }) {
  const { key, title, description, kind, value, needsRestart } = setting;
  const id = useId();
  const [draft, setDraft] = useState<string>();
  const save = useMutation({
    mutationFn: async (read: () => unknown) => changeSettings({ [key]: read() }),
    // The click that left the field may have left the page too.
    onError: (error) => document.getElementById(id) || toastError(error),
    scope: { id: "settings" },
  });
  const put = (read: () => unknown) =>
    save.mutate(read, { onSuccess: () => setDraft((now) => (now === draft ? undefined : now)) });
  function submit() {
    if (draft !== undefined && draft !== textOf(kind, value)) return put(() => valueIn(kind, draft));
    setDraft(undefined);
    save.reset();
  }
  function reset() {
    const undo = { title: "Undo", run: () => changeSettings({ [key]: value }).catch(toastError) };
    setDraft(undefined);
    save.mutate(() => null, { onSuccess: () => toast(`Reset ${title}.`, undo) });
  }
  const control = { id, "aria-describedby": `${id}-about`, "aria-invalid": save.isError || undefined };

  return (
    <li className="setting" data-kind={kind.type}>
      <div className="setting-words">
        <label htmlFor={id} title={key}>
          {title}
        </label>
        <div id={`${id}-about`} className="small">
          <p className="muted">
            <Sentence text={description} />
            {needsRestart && <Sentence text=" It applies after `agentboard daemon restart`." />}
          </p>
          <ErrorText error={save.error} />
        </div>
      </div>
      <div className="setting-control row">
        {kind.type === "switch" || kind.type === "choice" ? (
          <Chooser
            setting={setting}
            control={control}
            value={save.isPending ? save.variables() : value}
            onChange={(chosen) => put(() => chosen)}
          />
        ) : (
          <Typer setting={setting} control={control} draft={draft} onChange={setDraft} onSubmit={submit} />
        )}
        <Button
          className={value === null ? "setting-reset unset" : "setting-reset"}
          variant="quiet"
          icon={Undo2}
          tip={`Reset ${title}`}
          onPress={reset}
        />
      </div>
      <span className="visually-hidden" role="status">
        {save.isSuccess && "Saved."}
      </span>
    </li>
  );
}

interface ControlProps {
  setting: Setting;
  control: { id: string };
}

function Chooser(props: ControlProps & { value: unknown; onChange: (value: unknown) => void }) {
  const { setting, control, value, onChange } = props;
  const shown = value ?? setting.default;
  if (setting.kind.type === "switch" && setting.default !== null) {
    return <input type="checkbox" {...control} checked={!!shown} onChange={() => onChange(!shown)} />;
  }
  const values: unknown[] = setting.kind.type === "choice" ? setting.kind.options : [true, false];
  const options = [...(setting.default === null ? [null] : []), ...values];
  const labelOf = (it: unknown) =>
    it === null ? "Not set" : typeof it === "string" ? capitalised(it.replace("_", " ")) : it ? "On" : "Off";
  return (
    <Select
      className="grow"
      {...control}
      value={String(shown)}
      options={options.map((it) => ({ value: String(it), label: labelOf(it) }))}
      onChange={(picked) => onChange(options.find((it) => String(it) === picked))}
    />
  );
}

interface TyperProps extends ControlProps {
  draft: string | undefined;
  onChange: (draft: string | undefined) => void;
  onSubmit: () => void;
}

function Typer({ setting, control, draft, onChange, onSubmit }: TyperProps) {
  const { kind, value, secret } = setting;
  const [isHidden, setHidden] = useState(secret && value !== null);
  if (!fitsField(setting)) return <p className="grow small muted">Edit it under Advanced.</p>;
  if (isHidden) {
    return (
      <Button className="grow" {...control} icon={Eye} onPress={() => setHidden(false)}>
        Show
      </Button>
    );
  }
  const lines = { list: "One on each line", pairs: "NAME=VALUE on each line" }[kind.type as string];
  const field = {
    ...control,
    ...verbatim,
    className: kind.type === "number" ? "" : "mono",
    value: draft ?? textOf(kind, value),
    placeholder: textOf(kind, setting.default) || lines,
    onChange,
    onBlur: onSubmit,
  };
  if (lines) return <TextArea {...field} long onSubmit={onSubmit} />;
  return (
    <Input
      {...field}
      inputMode={kind.type === "number" ? "decimal" : undefined}
      onKeyDown={({ key }) => key === "Enter" && onSubmit()}
    />
  );
}
