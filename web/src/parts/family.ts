import type { Session } from "@/api/types";

/** Each child after its parent. One whose parent is not among them stands on its own. */
export function byFamily<T extends Pick<Session, "id" | "parent">>(sessions: T[]) {
  const ids = new Set(sessions.map(({ id }) => id));
  const children = Map.groupBy(sessions, ({ parent }) => (parent && ids.has(parent) ? parent : undefined));
  const under = (parent: string | undefined, depth: number): { session: T; depth: number }[] =>
    (children.get(parent) ?? []).flatMap((session) => [{ session, depth }, ...under(session.id, depth + 1)]);
  return under(undefined, 0);
}
