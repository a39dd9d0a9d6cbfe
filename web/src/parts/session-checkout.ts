// The branch and the uncommitted changes of a session's folder.

import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, ok } from "@/api/client";
import { usePreviews } from "@/api/live";
import { sessionQuery } from "@/api/queries";
import type { Session } from "@/api/types";

const quietMilliseconds = 1000;

/** Null outside a repository. */
export function useCheckout({ id, project, state }: Session) {
  return useQuery({
    queryKey: sessionQuery(id, "checkout"),
    enabled: state !== "unreachable",
    meta: { changesIn: project ?? id },
    queryFn: () => ok(api.GET("/api/sessions/{id}/checkout", { params: { path: { id } } })),
  });
}

/** Nothing pushes what a command did to the files, so they are read once the terminal has gone quiet. */
export function useCurrentCheckout(session: Session) {
  const { data, refetch } = useCheckout(session);
  const follows = !!data && session.state !== "unreachable";
  useEffect(() => {
    if (!follows) return;
    let timer = setTimeout(refetch, quietMilliseconds);
    const unsubscribe = usePreviews.subscribe((now, before) => {
      if (now[session.id] === before[session.id]) return;
      clearTimeout(timer);
      timer = setTimeout(refetch, quietMilliseconds);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [session.id, follows, refetch]);
  return { data, refetch };
}
