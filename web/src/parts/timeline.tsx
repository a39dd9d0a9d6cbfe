import "./timeline.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowDown, History } from "lucide-react";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { sessionQuery } from "@/api/queries";
import type { Session, TimelineEntry } from "@/api/types";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { useFollowEnd } from "@/ui/follow-end";
import { Entry } from "./timeline-entry";

const page = 150;

/** Over ACP the timeline holds all that was said, and so is the session's main view. */
export function timelineName(session: Session | undefined) {
  return session?.driver === "acp" ? "Conversation" : "Timeline";
}

/** It fills the column that it is in, and follows its end. */
export function Timeline({ session, name }: { session: string; name: ReturnType<typeof timelineName> }) {
  const [most, setMost] = useState(page);
  const { ref, isAtEnd, toEnd, letGo } = useFollowEnd();
  const { data, error } = useQuery({
    queryKey: sessionQuery(session, "timeline"),
    queryFn: () => ok(api.GET("/api/sessions/{id}/timeline", { params: { path: { id: session } } })),
    select: withOutputJoined,
  });
  if (data?.length === 0) {
    return name === "Conversation" ? (
      <Empty
        icon={History}
        title="Nothing said yet"
        text="Send it a message, and the conversation shows here."
      />
    ) : (
      <Empty
        icon={History}
        title="No events"
        text="This agent has reported none. Its terminal has all that it printed."
      />
    );
  }
  const hidden = Math.max(0, (data?.length ?? 0) - most);
  return (
    <div className="timeline-frame">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <div ref={ref} className="timeline-scroller" tabIndex={0} onClickCapture={letGo}>
        <div className="stack">
          <ErrorText error={error} />
          {hidden > 0 && <Button onPress={() => setMost(most + page)}>Show earlier events ({hidden})</Button>}
          <ol className="timeline plain-list" aria-label={name}>
            {data?.slice(hidden).map((entry, index) => (
              <Entry key={hidden + index} entry={entry} />
            ))}
          </ol>
        </div>
      </div>
      {!isAtEnd && (
        <Button className="timeline-to-end" icon={ArrowDown} onPress={toEnd}>
          Latest
        </Button>
      )}
    </div>
  );
}

/** Each run of output becomes one entry. */
function withOutputJoined(entries: TimelineEntry[]): TimelineEntry[] {
  const joined: TimelineEntry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (entry.kind === "output" && last?.kind === "output") last.text += `\n${entry.text}`;
    else joined.push({ ...entry });
  }
  return joined;
}
