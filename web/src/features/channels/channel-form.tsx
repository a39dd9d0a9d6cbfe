import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { api, ofName } from "@/api/client";
import type { Channel, Schemas } from "@/api/types";
import { useSecrets } from "@/parts/automations";
import { useScope } from "@/parts/scope";
import { Ticks } from "@/parts/ticks";
import { Checkbox, SelectField, TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { commaSeparated, slugOf } from "@/ui/format";
import { eventsOf, levels, occasions, type Settings, services } from "./services";

const parts = ["address", "token", "app_token"] as const;
type Part = (typeof parts)[number];

const kinds = Object.entries(services).map(([value, { label }]) => ({
  value: value as Schemas["ChannelKind"],
  label,
}));

export function ChannelForm({ channel, onClose }: { channel: Channel | undefined; onClose: () => void }) {
  const secrets = useSecrets().data ?? [];
  const project = useScope();
  const [name, setName] = useState(channel?.name ?? "");
  const [settings, setSettings] = useState<Settings>(channel?.settings ?? { kind: "desktop" });
  const [values, setValues] = useState<Partial<Record<Part, string>>>({});
  const [users, setUsers] = useState(settings.users?.join(", ") ?? "");
  const [wantsBot, setWantsBot] = useState(!!settings.chat);
  const { kind = "desktop" } = settings;
  const service = services[kind];
  const hasBot = !!service.bot && (wantsBot || !service.address);
  const set = (change: Settings) => setSettings({ ...settings, ...change });
  const shown: Record<Part, [string, string | undefined] | false> = {
    address: !hasBot && !!service.address && ["Address", service.address],
    token: hasBot
      ? ["Bot token", service.bot]
      : kind === "ntfy" && ["Access token", "Only for a topic that needs one."],
    app_token: hasBot &&
      kind === "slack" && [
        "App token",
        "It starts with xapp-. With it, it takes commands and sets off flows.",
      ],
  };
  const save = useMutation({
    mutationFn() {
      const kept = (part: Part) => (shown[part] ? settings[part] : undefined);
      const given = (part: Part) =>
        shown[part] && !settings[part] && values[part] ? { value: values[part] } : undefined;
      const bot = hasBot ? { users: commaSeparated(users) } : { users: [], chat: undefined };
      const own = {
        ...settings,
        ...bot,
        address: kept("address"),
        token: kept("token"),
        app_token: kept("app_token"),
      };
      const body = {
        settings: own,
        address: given("address"),
        token: given("token"),
        appToken: given("app_token"),
        replace: !!channel,
      };
      return api.PUT("/api/channels/{name}", {
        params: ofName(channel?.name ?? (slugOf(name) || kind)),
        body,
      });
    },
    onSuccess: onClose,
  });

  const secretField = (part: Part) => {
    if (!shown[part]) return null;
    const [label, hint] = shown[part];
    const options = [
      { value: "", label: "A new one" },
      ...secrets.map(({ name }) => ({ value: name, label: name })),
    ];
    return (
      <div key={part} className="pairs">
        {secrets.length > 0 && (
          <SelectField
            label={`${label} from the secret`}
            value={settings[part] ?? ""}
            options={options}
            onChange={(it) => set({ [part]: it || undefined })}
          />
        )}
        {!settings[part] && (
          <TextField
            label={label}
            hint={hint}
            className="concealed"
            {...verbatim}
            value={values[part] ?? ""}
            onChange={(it) => setValues({ ...values, [part]: it })}
          />
        )}
      </div>
    );
  };

  return (
    <FormDialog
      title={channel ? `Edit ${channel.name}` : "Add a channel"}
      action="Save"
      call={save}
      onClose={onClose}
    >
      {!channel && (
        <div className="pairs">
          <SelectField
            label="Service"
            autoFocus
            value={kind}
            options={kinds}
            onChange={(kind) => set({ kind })}
          />
          <TextField label="Name" {...verbatim} placeholder={kind} value={name} onChange={setName} />
        </div>
      )}
      {service.bot && service.address && (
        <Checkbox checked={wantsBot} onChange={setWantsBot}>
          Use a bot, which can also take commands
        </Checkbox>
      )}
      {parts.map(secretField)}
      {parts.some((part) => shown[part] && !settings[part]) && (
        <p className="small muted">
          What you type is kept in the keychain. Without one, add a secret from a variable or a command under{" "}
          <Link className="link" to="/settings/secrets" search={{ project }}>
            Secrets
          </Link>
          , and then pick it here.
        </p>
      )}
      {hasBot && (
        <div className="pairs">
          <TextField
            label="Chat"
            hint="The id of the chat or the channel."
            {...verbatim}
            value={settings.chat ?? ""}
            onChange={(chat) => set({ chat: chat.trim() || undefined })}
          />
          <TextField
            label="Users"
            hint="The ids of those whose commands it takes."
            {...verbatim}
            value={users}
            onChange={setUsers}
          />
        </div>
      )}
      {kind !== "desktop" && (
        <SelectField
          label="Text that may leave this machine"
          hint={
            hasBot && users && settings.text !== "full"
              ? "To allow a request or hear a conductor there, it needs all of it."
              : undefined
          }
          value={settings.text ?? "titles"}
          options={levels}
          onChange={(text) => set({ text })}
        />
      )}
      <Ticks
        label="Tell it of"
        options={occasions}
        value={eventsOf(settings)}
        onChange={(events) => set({ events })}
      />
    </FormDialog>
  );
}
