import { skipToken, useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { useSession } from "@/api/live";

/** Also finds a task's session that was cleared from the board, which is no longer pushed. */
export function useAnySession(id: string | null | undefined) {
  const pushed = useSession(id);
  const { data, error } = useQuery({
    queryKey: ["session", id],
    queryFn:
      id && !pushed ? () => ok(api.GET("/api/sessions/{id}", { params: { path: { id } } })) : skipToken,
  });
  return { session: pushed ?? (error ? undefined : data), error: pushed ? null : error };
}
