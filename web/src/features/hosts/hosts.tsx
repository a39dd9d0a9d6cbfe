import "./hosts.css";
import { Server } from "lucide-react";
import { useState } from "react";
import { useHosts } from "@/api/live";
import type { Host } from "@/api/types";
import { ListPage } from "@/parts/list-page";
import { HostForm } from "./host-form";
import { HostRow } from "./host-row";
import { RemoveHost } from "./remove-host";

export default function Hosts() {
  const hosts = useHosts();
  const [{ dialog, host }, setOpen] = useState<{ dialog?: "form" | "remove"; host?: Host }>({});
  const close = () => setOpen({});
  return (
    <ListPage
      title="Hosts"
      about="Other machines, reached by SSH. A task's agent can work on one; its check, review and landing stay here."
      add={{ title: "Add a host", run: () => setOpen({ dialog: "form" }) }}
      empty={{
        icon: Server,
        title: "No hosts yet",
        text: "Add a machine that you can reach with an SSH key.",
      }}
      rows={hosts.map((host) => (
        <HostRow key={host.name} host={host} onOpen={(dialog) => setOpen({ dialog, host })} />
      ))}
    >
      {dialog === "form" && <HostForm host={host} onClose={close} />}
      {dialog === "remove" && host && <RemoveHost name={host.name} onClose={close} />}
    </ListPage>
  );
}
