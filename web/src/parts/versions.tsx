import "./versions.css";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { Select } from "@/ui/field";
import { Ago } from "@/ui/time";
import { Markdown } from "./markdown";
import { TextDiff } from "./text-diff";

type Update = Schemas["Update"];

interface Props {
  /** The latest first. */
  updates: Update[];
  current: string;
}

// A merge of two vaults can leave two versions with one number.
const keyOf = ({ version, timestamp }: Update) => `${version} ${timestamp}`;

/** The versions of a description or a note, and the difference between any two. */
export function Versions({ updates, current }: Props) {
  return (
    <div className="versions stack">
      {updates.length > 0 && (
        <ul className="rows plain-list" aria-label="Versions">
          {updates.map((update) => (
            <Version key={keyOf(update)} {...update} />
          ))}
        </ul>
      )}
      <Comparison updates={updates} current={current} />
    </div>
  );
}

function Version({ version, summary, author, timestamp, description }: Update) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="sentence">
          <span className="chip">v{version}</span> {summary}{" "}
          <span className="small muted">
            {author} · <Ago at={timestamp} />
          </span>
        </summary>
        {isOpen && <Markdown text={description || "No text."} />}
      </details>
    </li>
  );
}

function Comparison({ updates, current }: Props) {
  const [chosen, choose] = useState<{ from?: string; to?: string }>({});
  const options = updates.map((update) => ({
    value: keyOf(update),
    label: `Version ${update.version}`,
    text: update.description,
  }));
  // An edit of the file itself makes no version.
  if (options[0]?.text !== current) options.unshift({ value: "now", label: "Current text", text: current });
  const from = options.find(({ value }) => value === chosen.from) ?? options[1];
  const to = options.find(({ value }) => value === chosen.to) ?? options[0];
  if (!from || !to) return null;
  return (
    <section className="panel stack" aria-label="Difference">
      <div className="row wrap">
        <span className="muted">From</span>
        <Select
          aria-label="From"
          options={options}
          value={from.value}
          onChange={(from) => choose({ ...chosen, from })}
        />
        <span className="muted">to</span>
        <Select
          aria-label="To"
          options={options}
          value={to.value}
          onChange={(to) => choose({ ...chosen, to })}
        />
      </div>
      <TextDiff from={from.text} to={to.text} />
    </section>
  );
}
