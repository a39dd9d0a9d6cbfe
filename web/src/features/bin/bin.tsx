import { useMutation, useQuery } from "@tanstack/react-query";
import { ArchiveRestore, BookOpen, Folder, LayoutTemplate, ListTodo, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { useProject } from "@/api/live";
import { useMay } from "@/api/may";
import { binQuery } from "@/api/queries";
import type { Binned } from "@/api/types";
import { restore } from "@/parts/bin-calls";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { Empty } from "@/ui/empty";
import { capitalised, ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { Ago } from "@/ui/time";

const icons = { task: ListTodo, note: BookOpen, template: LayoutTemplate, project: Folder };

/** It lists every project's under each tab, since emptying it takes them all. */
export default function Bin() {
  const { data: items, error } = useQuery({ queryKey: [binQuery], queryFn: () => ok(api.GET("/api/bin")) });
  const [isAsking, setAsking] = useState(false);
  const size = items?.length ?? 0;
  const mayEmpty = useMay()("admin") && size > 0;
  const empty = { title: "Empty the bin…", icon: Trash2, run: () => setAsking(true) };
  useCommands([mayEmpty && empty]);
  return (
    <div className="page wide-page">
      <header className="row">
        <h1 className="grow">Bin</h1>
        {mayEmpty && <Button onPress={empty.run}>{empty.title}</Button>}
      </header>
      <ErrorText error={error} />
      {items && size === 0 && (
        <Empty
          icon={Trash2}
          title="The bin is empty"
          text="Deleted tasks, notes, templates and projects wait here until you restore them or empty it."
        />
      )}
      {size > 0 && (
        <ul className="rows plain-list" aria-label="Deleted">
          {items?.map((item) => (
            <Row key={item.entry} item={item} />
          ))}
        </ul>
      )}
      {isAsking && <ConfirmEmpty size={size} onClose={() => setAsking(false)} />}
    </div>
  );
}

function Row({ item }: { item: Binned }) {
  const { kind, id, title, subtasks, by, deleted } = item;
  const Icon = icons[kind];
  const project = useProject(item.project)?.name ?? item.project;
  const call = useMutation({ mutationFn: () => restore(item) });
  const command = { title: `Restore ${title}`, icon: ArchiveRestore, run: () => call.mutate() };
  const mayRestore = useMay()("tasks:control");
  useCommands([mayRestore && command]);
  const facts = [
    kind === "task" ? id : capitalised(kind),
    subtasks.length > 0 && count(subtasks.length, "subtask"),
    kind !== "project" && project,
    `by ${by}`,
  ];
  return (
    <li className="row">
      <Icon className="muted" />
      <div className="grow">
        <p className="truncate" title={title}>
          {title}
        </p>
        <p className="small muted sentence">
          {facts.filter(Boolean).join(" · ")} · <Ago at={deleted} />
        </p>
        <ErrorText error={call.error} />
      </div>
      {mayRestore && (
        <DecisionButton aria-label={command.title} isPending={call.isPending} onPress={command.run}>
          Restore
        </DecisionButton>
      )}
    </li>
  );
}

function ConfirmEmpty({ size, onClose }: { size: number; onClose: () => void }) {
  const empty = useMutation({ mutationFn: () => ok(api.DELETE("/api/bin")), onSuccess: onClose });
  return (
    <Dialog title="Empty the bin?" onClose={onClose}>
      <p className="muted">This deletes {count(size, "item")} for good. It cannot be undone.</p>
      <ErrorText error={empty.error} />
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <DecisionButton variant="danger" isPending={empty.isPending} onPress={() => empty.mutate()}>
          Delete for good
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}
