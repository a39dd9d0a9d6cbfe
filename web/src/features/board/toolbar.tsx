import "./toolbar.css";
import { Link } from "@tanstack/react-router";
import { Archive, ListFilter, Search } from "lucide-react";
import { useMemo, useState } from "react";
import { useMay } from "@/api/may";
import type { Task } from "@/api/types";
import { openBatchForm } from "@/parts/batch-form-request";
import type { Column } from "@/parts/columns";
import { useHasForge } from "@/parts/forge";
import { lineage } from "@/parts/group-names";
import { priorities } from "@/parts/priorities";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Select } from "@/ui/field";
import { SearchField } from "@/ui/search-field";
import { shortcuts } from "@/ui/shortcuts";
import { agentOf, type Filter, isNarrowed, sorts } from "./filter";
import { Progress } from "./progress";

export const cleared: Filter = { q: "", agent: "", status: "", priority: "", label: "" };

interface Props {
  tasks: Task[];
  columns: Column[];
  filter: Filter;
  onFilter: (change: Filter) => void;
}

export function Toolbar({ tasks, columns, filter, onFilter }: Props) {
  const project = useScope();
  const may = useMay();
  const hasForge = useHasForge(project);
  const [isOpen, setOpen] = useState(false);

  const agents = useMemo(() => choices(tasks.map(agentOf)), [tasks]);
  const labels = useMemo(
    () => choices(tasks.flatMap(({ labels, group }) => [...labels, ...lineage(group ?? "")])),
    [tasks],
  );
  const showsArchive = filter.show === "archived";
  const toggleArchive = () => onFilter({ show: showsArchive ? "" : "archived" });
  useCommands([
    { title: showsArchive ? "Leave the archive" : "Show archived tasks", icon: Archive, run: toggleArchive },
    isNarrowed(filter) && { title: "Clear filters", icon: ListFilter, run: () => onFilter(cleared) },
  ]);

  const picker = (key: keyof Filter, name: string, options: { value: string; label: string }[]) => {
    const value = filter[key] ?? "";
    const unknown =
      value && options.every((option) => option.value !== value) ? [{ value, label: value }] : [];
    return (
      <Select
        aria-label={`Filter by ${key}`}
        className={value ? "chosen" : ""}
        value={value}
        options={[{ value: "", label: value ? `Any ${key}` : name }, ...options, ...unknown]}
        onChange={(choice) => onFilter({ [key]: choice })}
      />
    );
  };

  return (
    <div className="toolbar row wrap">
      <div className="toolbar-search">
        <Search />
        <SearchField
          shortcut={shortcuts.Board.search}
          label="Filter tasks"
          placeholder="Filter"
          value={filter.q ?? ""}
          onChange={(q) => onFilter({ q })}
        />
      </div>
      <Button
        className="narrow-only"
        icon={ListFilter}
        tip="Filters and order"
        aria-expanded={isOpen}
        onPress={() => setOpen(!isOpen)}
      />
      <div className={isOpen ? "toolbar-pickers row wrap" : "toolbar-pickers row wrap wide-only"}>
        {picker("agent", "Agent", agents)}
        {picker(
          "status",
          "Status",
          columns.map(({ status, name }) => ({ value: status, label: name })),
        )}
        {picker("priority", "Priority", priorities)}
        {picker("label", "Label", labels)}
        <Select
          aria-label="Sort"
          className={filter.sort ? "chosen" : ""}
          value={filter.sort ?? ""}
          options={sorts}
          onChange={(sort) => onFilter({ sort })}
        />
        <Button variant="quiet" icon={Archive} aria-pressed={showsArchive} onPress={toggleArchive}>
          Archived
        </Button>
        <Link className="button quiet narrow-only" to="/summary" search={{ project }}>
          Summary
        </Link>
        <Link className="button quiet narrow-only" to="/branches" search={{ project }}>
          Branches
        </Link>
        {hasForge && (
          <Link className="button quiet narrow-only" to="/issues" search={{ project }}>
            Issues
          </Link>
        )}
        {may("groups:create") && (
          <Button className="narrow-only" variant="quiet" onPress={openBatchForm}>
            New batch
          </Button>
        )}
        {isNarrowed(filter) && (
          <Button variant="quiet" onPress={() => onFilter(cleared)}>
            Clear
          </Button>
        )}
      </div>
      <Progress tasks={tasks} />
    </div>
  );
}

function choices(values: string[]) {
  return [...new Set(values)]
    .filter(Boolean)
    .sort()
    .map((value) => ({ value, label: value }));
}
