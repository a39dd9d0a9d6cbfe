import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError } from "@/api/error";
import { useHosts } from "@/api/live";
import type { Host } from "@/api/types";
import { atATime, limitOptions } from "@/parts/limits";
import { Checkbox, SelectField, TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { addHost, changeHost } from "./calls";

const usualParallel = 2;

/** Without a host, it adds one. */
export function HostForm({ host, onClose }: { host?: Host; onClose: () => void }) {
  const hosts = useHosts();
  const [name, setName] = useState("");
  const [target, setTarget] = useState(host?.target ?? "");
  const [port, setPort] = useState(`${host?.port ?? ""}`);
  const [parallel, setParallel] = useState(`${host?.parallel ?? usualParallel}`);
  const [overflow, setOverflow] = useState(host?.overflow ?? false);
  const [install, setInstall] = useState(false);
  const save = useMutation({
    async mutationFn() {
      const body = {
        target: target.trim(),
        port: port ? Number(port) : null,
        parallel: Number(parallel),
        overflow,
        install,
      };
      if (host) return changeHost(host, body);
      // The daemon would take it for a change of that one.
      if (hosts.some((it) => it.name === name.trim())) {
        const error = `There is already a host ${name.trim()}.`;
        throw new ApiError({ kind: "refused", error, hint: "Give another name, or edit that one." });
      }
      await addHost(name.trim(), body);
    },
    onSuccess: onClose,
  });

  return (
    <FormDialog
      title={host ? `Edit ${host.name}` : "Add a host"}
      action={host ? "Save" : "Add"}
      call={save}
      onClose={onClose}
    >
      {!host && (
        <TextField
          label="Name"
          hint="Lower-case letters, digits, - and _."
          {...verbatim}
          autoFocus
          required
          value={name}
          onChange={setName}
        />
      )}
      <TextField
        label="Target"
        placeholder="USER@HOST"
        hint="Or a name from ~/.ssh/config. ssh has to reach it without asking anything."
        className="mono"
        {...verbatim}
        autoFocus={!!host}
        required
        value={target}
        onChange={setTarget}
      />
      <div className="pairs">
        <TextField
          label="Port"
          type="number"
          min={1}
          max={65535}
          placeholder="The usual one"
          value={port}
          onChange={setPort}
        />
        <SelectField
          label="Tasks at once"
          options={limitOptions(host?.parallel, atATime)}
          value={parallel}
          onChange={setParallel}
        />
      </div>
      <div>
        <Checkbox checked={overflow} onChange={setOverflow}>
          <span>
            Take the overflow <span className="muted">· tasks that have no room here go there</span>
          </span>
        </Checkbox>
        <Checkbox checked={install} onChange={setInstall}>
          <span>
            Install agentboard there <span className="muted">· copies it to ~/.local/bin</span>
          </span>
        </Checkbox>
      </div>
    </FormDialog>
  );
}
