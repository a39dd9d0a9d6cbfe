// What flows, channels and conductors know of each other.

import { useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { conductorsQuery, flowsQuery } from "@/api/queries";

/** A flow may begin or cease to use one. */
export function useSecrets() {
  return useQuery({ queryKey: [flowsQuery, "secrets"], queryFn: () => ok(api.GET("/api/secrets")) });
}

export function useConductors() {
  return useQuery({ queryKey: [conductorsQuery], queryFn: () => ok(api.GET("/api/conductors")) });
}
