import { useQuery } from "@tanstack/react-query";
import { api, ofName, ok } from "@/api/client";
import { flowsQuery } from "@/api/queries";
import type { Schemas } from "@/api/types";

export function useRuns(name: string, enabled: boolean) {
  return useQuery({
    queryKey: [flowsQuery, "runs", name],
    queryFn: () => ok(api.GET("/api/flows/{name}/runs", { params: ofName(name) })),
    enabled,
  });
}

export function useRun(id: string | null | undefined) {
  return useQuery({
    queryKey: [flowsQuery, "run", id],
    queryFn: () => ok(api.GET("/api/flow-runs/{id}", { params: { path: { id: id ?? "" } } })),
    enabled: !!id,
  });
}

export function saveFlow(name: string, body: Schemas["NewFlow"]) {
  return ok(api.PUT("/api/flows/{name}", { params: ofName(name), body }));
}

export function changeFlow(name: string, body: Schemas["FlowChange"]) {
  return ok(api.PATCH("/api/flows/{name}", { params: ofName(name), body }));
}

export function runFlow(name: string, body: Schemas["NewFlowRun"] = {}) {
  return ok(api.POST("/api/flows/{name}/runs", { params: ofName(name), body }));
}

export function stopRun(id: string) {
  return ok(api.POST("/api/flow-runs/{id}/stop", { params: { path: { id } } }));
}
