import "./activity.css";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { History, ListFilter } from "lucide-react";
import { api, ok } from "@/api/client";
import { activityQuery } from "@/api/queries";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Select } from "@/ui/field";
import { type Deed, deeds, Entry } from "./entry";

const filters = [
  { value: "" as const, label: "Everything" },
  ...Object.entries(deeds).map(([deed, { label }]) => ({ value: deed as Deed, label })),
];

export default function Activity() {
  const { project, deed: wanted } = useSearch({ from: "/activity" });
  const deed = filters.find(({ value }) => value === wanted)?.value || undefined;
  const navigate = useNavigate();
  const filter = (deed: string) => navigate({ to: "/activity", search: { project, deed }, replace: true });
  useCommands(
    filters.map(({ value, label }) => ({
      title: `Show activity: ${label}`,
      icon: ListFilter,
      run: () => filter(value),
    })),
  );
  const log = useInfiniteQuery({
    queryKey: [activityQuery, project, deed],
    queryFn: ({ pageParam: before }) =>
      ok(api.GET("/api/activity", { params: { query: { project, deed, before } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next }) => next,
  });
  const entries = log.data?.pages.flatMap((page) => page.entries);

  return (
    <div className="page wide-page activity">
      <header className="row">
        <h1 className="grow">Activity</h1>
        <Select aria-label="Show" value={deed ?? ""} options={filters} onChange={filter} />
      </header>
      <ErrorText error={log.error} />
      {entries?.length === 0 && (
        <Empty
          icon={History}
          title={deed ? "Nothing of this kind" : "Nothing decided yet"}
          text="Answer a request, merge a task or change a rule, and it is recorded here with who did it."
        >
          {deed && <Button onPress={() => filter("")}>Show everything</Button>}
        </Empty>
      )}
      {!!entries?.length && (
        <ol className="rows plain-list" aria-label="Activity">
          {keyed(entries).map(([key, entry]) => (
            <Entry key={key} entry={entry} scope={project} />
          ))}
        </ol>
      )}
      {log.hasNextPage && (
        <Button isPending={log.isFetchingNextPage} onPress={() => log.fetchNextPage()}>
          Show earlier
        </Button>
      )}
    </div>
  );
}

/** Entries have no id, and several may share a moment. A row must keep its key as new ones come on top. */
function keyed<Entry extends { at: string }>(entries: Entry[]): [string, Entry][] {
  const seen = new Map<string, number>();
  return entries.map((entry) => {
    seen.set(entry.at, (seen.get(entry.at) ?? 0) + 1);
    return [`${entry.at} ${seen.get(entry.at)}`, entry];
  });
}
