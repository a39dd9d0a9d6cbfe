import type { Issue } from "@/api/types";
import { Select } from "@/ui/field";
import { SearchField } from "@/ui/search-field";
import { shortcuts } from "@/ui/shortcuts";
import { assigneesOf, type Filter } from "./filter";

interface Props {
  issues: Issue[];
  filter: Filter;
  onFilter: (change: Filter) => void;
}

export function Filters({ issues, filter, onFilter }: Props) {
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
      <SearchField
        shortcut={shortcuts.Issues.search}
        value={filter.q ?? ""}
        onChange={(q) => onFilter({ q })}
      />
      {picker("label", ({ labels }) => labels)}
      {picker("author", ({ author }) => [author])}
      {picker("assignee", assigneesOf)}
    </div>
  );
}
