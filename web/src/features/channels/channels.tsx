import { useMutation } from "@tanstack/react-query";
import { Megaphone, Pencil, Send, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ofName } from "@/api/client";
import { useLive } from "@/api/live";
import type { Channel } from "@/api/types";
import { ListPage, RowActions } from "@/parts/list-page";
import { Button } from "@/ui/button";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { ErrorText, Sentence } from "@/ui/error-text";
import { count } from "@/ui/format";
import { toast } from "@/ui/toast";
import { ChannelForm } from "./channel-form";
import { DailySummary } from "./daily-summary";
import { eventsOf, levels, occasions, services } from "./services";

type Dialog = "form" | "remove";

export default function Channels() {
  const channels = useLive((state) => state.channels);
  const [{ dialog, channel }, setOpen] = useState<{ dialog?: Dialog; channel?: Channel }>({});
  const close = () => setOpen({});
  return (
    <ListPage
      title="Channels"
      about="Where you hear of what needs you, when no window is open. Each message links to its item."
      add={{ title: "Add a channel", run: () => setOpen({ dialog: "form" }) }}
      empty={{
        icon: Megaphone,
        title: "No channels yet",
        text: "Add your desktop, an ntfy topic or a chat.",
      }}
      rows={channels.map((channel) => (
        <Row key={channel.name} channel={channel} onOpen={(dialog) => setOpen({ dialog, channel })} />
      ))}
    >
      <DailySummary />
      {dialog === "form" && <ChannelForm channel={channel} onClose={close} />}
      {channel && dialog === "remove" && (
        <ConfirmRemoval
          what={channel.name}
          remove={() => api.DELETE("/api/channels/{name}", { params: ofName(channel.name) })}
          onClose={close}
        >
          The address and the tokens that were saved with it are deleted, and what it has yet to send is
          dropped.
        </ConfirmRemoval>
      )}
    </ListPage>
  );
}

function Row({ channel, onOpen }: { channel: Channel; onOpen: (dialog: Dialog) => void }) {
  const { name, settings, trouble, waiting, listening, stranger } = channel;
  const test = useMutation({
    mutationFn: () => api.POST("/api/channels/{name}/test", { params: ofName(name) }),
    onSuccess: () => toast(`Sent a test to ${name}.`),
  });
  const facts = [
    services[settings.kind ?? "desktop"].label,
    occasions.flatMap(({ value, label }) => (eventsOf(settings).includes(value) ? [label] : [])).join("; ") ||
      "no events",
    settings.kind !== "desktop" && levels.find(({ value }) => value === settings.text)?.label.toLowerCase(),
    waiting > 0 && `${count(waiting, "message")} to send`,
  ];
  return (
    <li aria-label={name}>
      <div className="row">
        <h2 className="truncate">{name}</h2>
        <span className="grow">{listening && <span className="chip good">Listening</span>}</span>
        <Button icon={Send} isPending={test.isPending} onPress={() => test.mutate()}>
          Send test
        </Button>
        <RowActions
          actions={[
            { title: `Edit ${name}`, icon: Pencil, run: () => onOpen("form") },
            { title: `Remove ${name}`, icon: Trash2, run: () => onOpen("remove") },
          ]}
        />
      </div>
      <p className="small muted sentence">{facts.filter(Boolean).join(" · ")}</p>
      {stranger && <p className="small muted sentence">It has ignored a command from the user {stranger}.</p>}
      {test.error ? (
        <ErrorText error={test.error} />
      ) : (
        trouble && (
          <p className="bad">
            <Sentence text={trouble} />
          </p>
        )
      )}
    </li>
  );
}
