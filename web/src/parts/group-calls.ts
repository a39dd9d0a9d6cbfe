import { api, ofName, ok } from "@/api/client";
import type { Schemas } from "@/api/types";

/** Makes it if it is new. */
export function changeGroup(name: string, body: Schemas["GroupChange"]) {
  return ok(api.PUT("/api/groups/{name}", { params: ofName(name), body }));
}

export function removeGroup(name: string) {
  return ok(api.DELETE("/api/groups/{name}", { params: ofName(name) }));
}
