import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { taskKey } from "@/api/board-state";
import { api, ok } from "@/api/client";

/** Fewer letters are in nearly every description. */
const fewestLetters = 3;

/** The page has no descriptions or comments, so the daemon searches those. By `taskKey`. */
export function useFound(text = ""): ReadonlySet<string> | undefined {
  const enabled = text.trim().length >= fewestLetters;
  const { data } = useQuery({
    queryKey: ["search", text],
    queryFn: async ({ signal }) =>
      new Set(
        (await ok(api.GET("/api/search", { params: { query: { text, kind: "task" } }, signal }))).map(
          taskKey,
        ),
      ),
    enabled,
    placeholderData: keepPreviousData,
  });
  return enabled ? data : undefined;
}
