import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Issue } from "@/api/types";
import { useCommands } from "@/ui/commands";
import { Input, Select } from "@/ui/field";
import { shortcuts } from "@/ui/shortcuts";
import { assigneesOf, type Filter } from "./filter";

interface Props {
  issues: Issue[];
  filter: Filter;
  onFilter: (change: Filter) => void;
}

const { search } = shortcuts.Issues;

export function Filters({ issues, filter, onFilter }: Props) {
  const field = useRef<HTMLInputElement>(null);
  // The URL follows a moment behind the keys, so the field has the text itself.
  const [text, setText] = useState(filter.q ?? "");
  useEffect(() => {
    if (document.activeElement !== field.current) setText(filter.q ?? "");
  }, [filter.q]);
  useCommands([{ ...search, icon: Search, run: () => field.current?.focus() }]);

  function picker(key: Exclude<keyof Filter, "q">, valuesOf: (issue: Issue) => string[]) {
    const chosen = filter[key] ?? "";
    const values = [...new Set(["", chosen, ...issues.flatMap(valuesOf)])].sort();
    return (
      <Select
        aria-label={`Filter by ${key}`}
        value={chosen}
        options={values.map((value) => ({ value, label: value || `Any ${key}` }))}
        onChange={(value) => onFilter({ [key]: value })}
      />
    );
  }
  return (
    <div className="issue-filters">
      <Input
        ref={field}
        type="search"
        aria-label={search.title}
        placeholder={search.title}
        title={`${search.title} (${search.keys})`}
        value={text}
        onChange={(q) => {
          setText(q);
          onFilter({ q });
        }}
      />
      {picker("label", ({ labels }) => labels)}
      {picker("author", ({ author }) => [author])}
      {picker("assignee", assigneesOf)}
    </div>
  );
}
