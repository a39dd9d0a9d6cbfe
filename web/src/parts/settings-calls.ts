import { useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { queryClient, settingsQuery } from "@/api/queries";

export function useSettings() {
  return useQuery({ queryKey: [settingsQuery], queryFn: () => ok(api.GET("/api/settings")) });
}

/** By their keys. Null takes one out of the file. */
export async function changeSettings(body: Record<string, unknown>) {
  queryClient.setQueryData([settingsQuery], await ok(api.PATCH("/api/settings", { body })));
}
