import { useQuery } from "@tanstack/react-query";
import { api, ofName, ok } from "@/api/client";
import type { Schemas } from "@/api/types";

/** Unlike the pushed ones, these include the groups that only sessions name. A change fetches them again. */
export function useAllGroups() {
  return useQuery({ queryKey: ["groups"], queryFn: () => ok(api.GET("/api/groups")) });
}

/** Makes it if it is new. */
export function changeGroup(name: string, body: Schemas["GroupChange"]) {
  return ok(api.PUT("/api/groups/{name}", { params: ofName(name), body }));
}

export function removeGroup(name: string) {
  return ok(api.DELETE("/api/groups/{name}", { params: ofName(name) }));
}
