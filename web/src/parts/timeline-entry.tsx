import {
  Bot,
  Brain,
  CircleAlert,
  CircleHelp,
  FilePen,
  FileText,
  Gauge,
  Hand,
  type LucideIcon,
  MessageSquare,
  ScrollText,
  SquareTerminal,
  User,
  Wrench,
} from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { TimelineEntry } from "@/api/types";
import { count } from "@/ui/format";
import { Output } from "@/ui/output";
import { Markdown } from "./markdown";

// A call is reported before it is approved, so no label says that it happened.
const kinds: Record<TimelineEntry["kind"], { icon: LucideIcon; label?: string; tone?: string }> = {
  prompt: { icon: User, label: "Prompt" },
  message: { icon: MessageSquare, label: "Said" },
  thinking: { icon: Brain, label: "Thinking:" },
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

const mostLinesUnfolded = 30;

export const Entry = memo(function Entry({ entry }: { entry: TimelineEntry }) {
  const { icon: Icon, tone = "muted" } = kinds[entry.kind];
  return (
    <li data-kind={entry.kind} data-subagent={entry.fromSubagent || undefined}>
      <Icon className={tone} />
      <div className="grow">
        <Content {...entry} />
      </div>
      <time className="small muted wide-only" dateTime={entry.at}>
        {new Date(entry.at).toLocaleTimeString("en", { timeStyle: "short", hourCycle: "h23" })}
      </time>
    </li>
  );
});

function Content({ kind, text, detail, fromSubagent }: TimelineEntry) {
  const { label, tone = "muted" } = kinds[kind];
  const lines = text.split("\n");
  const isCode = ["command", "file_read", "file_edit", "tool"].includes(kind);
  // Some agents name the tool themselves: "Edit a.txt".
  const start = isCode && text.startsWith(`${label} `) ? lines[0]?.slice(`${label} `.length) : lines[0];
  const heading = (
    <>
      <span className={tone}>{[fromSubagent && "Subagent:", label].filter(Boolean).join(" ")}</span>{" "}
      <span className={isCode ? "mono" : ""}>{start}</span>
    </>
  );

  if (kind === "message") return <Markdown text={text} />;
  if (kind === "prompt" && lines.length <= mostLinesUnfolded) {
    return (
      <p className="timeline-prompt sentence">
        <span className="visually-hidden">{label} </span>
        {text}
      </p>
    );
  }
  if (kind === "thinking") {
    return (
      <Fold summary={heading}>
        <Markdown text={text} />
      </Fold>
    );
  }
  if (kind === "output") {
    return (
      <Fold summary={<span className="muted">{count(lines.length, "line")} of output</span>}>
        <Output label="Text" text={text} from="start" />
      </Fold>
    );
  }
  if (kind === "file_edit" && detail && /^@@ /m.test(detail)) {
    // The heading has named the file.
    const diff = detail.split("\n").filter((line, index) => index > 0 || line !== start);
    return (
      <Fold summary={heading} startsOpen={diff.length <= mostLinesUnfolded}>
        <Diff lines={diff} />
      </Fold>
    );
  }
  const more = [lines.length > 1 && text, detail].filter(Boolean).join("\n\n");
  if (!more) return <p className="sentence">{heading}</p>;
  return (
    <Fold summary={heading}>
      <Output label="Text" text={more} from="start" />
    </Fold>
  );
}

function Fold({
  summary,
  startsOpen = false,
  children,
}: {
  summary: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details className="fold" open={startsOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="sentence">{summary}</summary>
      {isOpen && children}
    </details>
  );
}

function Diff({ lines }: { lines: string[] }) {
  return (
    <pre className="timeline-diff">
      {lines.map((line, index) => (
        <div key={index} data-sign={line[0]}>
          {line}
        </div>
      ))}
    </pre>
  );
}
