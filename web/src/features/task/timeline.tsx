import { useQuery } from "@tanstack/react-query";
import {
  Bot,
  CircleAlert,
  CircleHelp,
  FilePen,
  FileText,
  Gauge,
  Hand,
  History,
  type LucideIcon,
  MessageSquare,
  ScrollText,
  SquareTerminal,
  User,
  Wrench,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, ok } from "@/api/client";
import { sessionQuery } from "@/api/queries";
import type { TimelineEntry } from "@/api/types";
import { Markdown } from "@/parts/markdown";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { Output } from "@/ui/output";

// A call is reported before it is approved, so no label says that it happened.
const kinds: Record<TimelineEntry["kind"], { icon: LucideIcon; label?: string; tone?: string }> = {
  prompt: { icon: User, label: "Prompt" },
  message: { icon: MessageSquare, label: "Said" },
  command: { icon: SquareTerminal, label: "Command" },
  file_read: { icon: FileText, label: "Read" },
  file_edit: { icon: FilePen, label: "Edit" },
  tool: { icon: Wrench, label: "Tool" },
  output: { icon: ScrollText, label: "Output" },
  approval: { icon: Hand },
  question: { icon: CircleHelp, label: "Asked" },
  subagent: { icon: Bot },
  limit: { icon: Gauge, label: "Limit", tone: "bad" },
  error: { icon: CircleAlert, label: "Error", tone: "bad" },
};

const page = 150;

export function Timeline({ session }: { session: string }) {
  const [most, setMost] = useState(page);
  const { data, error } = useQuery({
    queryKey: sessionQuery(session, "timeline"),
    queryFn: () => ok(api.GET("/api/sessions/{id}/timeline", { params: { path: { id: session } } })),
    select: withOutputJoined,
  });
  if (!data) return <ErrorText error={error} />;
  if (data.length === 0) {
    return (
      <Empty
        icon={History}
        title="No events"
        text="This agent has reported none. Its terminal has all that it printed."
      />
    );
  }
  const hidden = Math.max(0, data.length - most);
  return (
    <div className="task-section">
      {hidden > 0 && <Button onPress={() => setMost(most + page)}>Show earlier events ({hidden})</Button>}
      <ol className="timeline plain-list" aria-label="Timeline">
        {data.slice(hidden).map((entry, index) => (
          <Entry key={hidden + index} entry={entry} />
        ))}
      </ol>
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

function Entry({ entry: { kind, text, detail, at, fromSubagent } }: { entry: TimelineEntry }) {
  const { icon: Icon, label, tone = "muted" } = kinds[kind];
  const lines = text.split("\n");
  const more = [lines.length > 1 && text, detail].filter(Boolean).join("\n\n");
  const isCode = ["command", "file_read", "file_edit", "tool"].includes(kind);
  const heading = (
    <>
      <span className={tone}>{[fromSubagent && "Subagent:", label].filter(Boolean).join(" ")}</span>{" "}
      <span className={isCode ? "mono" : ""}>{lines[0]}</span>
    </>
  );
  let content: ReactNode = <p className="sentence">{heading}</p>;
  if (kind === "message") content = <Markdown text={text} />;
  else if (kind === "output")
    content = (
      <Fold text={text} summary={<span className="muted">{count(lines.length, "line")} of output</span>} />
    );
  else if (more) content = <Fold text={more} summary={heading} />;

  return (
    <li data-subagent={fromSubagent || undefined}>
      <Icon className={tone} />
      <div className="grow">{content}</div>
      <time className="small muted" dateTime={at}>
        {new Date(at).toLocaleTimeString([], { timeStyle: "short" })}
      </time>
    </li>
  );
}

function Fold({ summary, text }: { summary: ReactNode; text: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="sentence">{summary}</summary>
      {isOpen && <Output label="Text" text={text} from="start" />}
    </details>
  );
}
