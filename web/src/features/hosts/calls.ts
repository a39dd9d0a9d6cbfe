import { api, ofName, ok } from "@/api/client";
import type { Host, Schemas } from "@/api/types";
import { changeSettings } from "@/parts/settings-calls";

export function addHost(name: string, body: Schemas["NewHost"]) {
  return ok(api.PUT("/api/hosts/{name}", { params: ofName(name), body }));
}

export async function changeHost({ name, target, port }: Host, body: Schemas["NewHost"]) {
  const [isSameTarget, hadPort] = [body.target === target, port ?? null];
  // To `addHost`, no port means the one that it has.
  if (isSameTarget && hadPort && !body.port) await changeSettings({ [`hosts.${name}.port`]: null });
  if (!isSameTarget || body.port !== hadPort || body.install) return void (await addHost(name, body));
  // Its limits can be changed while it is unreachable, which `addHost` would refuse.
  await changeSettings({
    [`hosts.${name}.parallel`]: body.parallel,
    [`hosts.${name}.overflow`]: body.overflow,
  });
}

export function removeHost(name: string, force: boolean) {
  return ok(api.DELETE("/api/hosts/{name}", { params: { ...ofName(name), query: { force } } }));
}

export function collect(name: string) {
  return ok(api.POST("/api/hosts/{name}/drain", { params: ofName(name) }));
}
