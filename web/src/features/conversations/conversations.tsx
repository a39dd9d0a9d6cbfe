import "./conversations.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { MessagesSquare, SearchX } from "lucide-react";
import { api, ok } from "@/api/client";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { SearchField } from "@/ui/search-field";
import { shortcuts } from "@/ui/shortcuts";
import { Hit } from "./hit";

const limit = 50;
const indexingMilliseconds = 1000;

export default function Conversations() {
  const { project, q = "" } = useSearch({ from: "/conversations" });
  const navigate = useNavigate();
  const words = q.match(/[\p{L}\p{N}]+/gu);
  const search = useQuery({
    queryKey: ["conversations", q],
    queryFn: ({ signal }) =>
      ok(api.GET("/api/conversations", { params: { query: { text: q, limit } }, signal })),
    enabled: !!words,
    placeholderData: keepPreviousData,
    // Nothing pushes the index's progress.
    refetchInterval: ({ state }) => !!state.data?.unread && indexingMilliseconds,
  });
  const { hits, unread = 0 } = (words ? search.data : undefined) ?? {};

  return (
    <div className="page wide-page">
      <header className="stack">
        <h1>Conversations</h1>
        <SearchField
          shortcut={shortcuts.Sessions.search}
          autoFocus
          value={q}
          onChange={(q) => void navigate({ to: "/conversations", search: { project, q }, replace: true })}
        />
        <p role="status" className="muted">
          {hits?.length === limit
            ? `The latest ${limit}. More words find older ones.`
            : !!hits?.length && `Found in ${count(hits.length, "conversation")}.`}
          {unread > 0 && ` Still indexing ${count(unread, "conversation")}, so more may appear.`}
        </p>
      </header>
      <ErrorText error={search.error} />
      {!words && (
        <Empty
          icon={MessagesSquare}
          title="Search all that was said"
          text="It covers every conversation on this machine, with any agent and account, whether or not it began here. Quotes make a phrase."
        />
      )}
      {hits?.length === 0 && unread === 0 && (
        <Empty
          icon={SearchX}
          title="No conversation matches"
          text="One message must have every word. Try fewer, or others."
        />
      )}
      {words && !!hits?.length && (
        <ul className="rows plain-list" aria-label="Conversations">
          {hits.map((hit) => (
            <Hit key={hit.conversation} hit={hit} words={words} />
          ))}
        </ul>
      )}
    </div>
  );
}
