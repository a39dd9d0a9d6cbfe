import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Pencil, Plus, X } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useProject, useTask } from "@/api/live";
import type { Task } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { IssueLink } from "@/parts/issue-link";
import { placeOfTask } from "@/parts/place-badges";
import { taskPage, useScope } from "@/parts/scope";
import { setStatus } from "@/parts/task-calls";
import { openTaskForm } from "@/parts/task-form-request";
import { hasOpenRun } from "@/parts/task-state";
import { Button } from "@/ui/button";
import { capitalised, ErrorText } from "@/ui/error-text";
import { Input, Select } from "@/ui/field";
import { Form } from "@/ui/form";
import { commaSeparated, count } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import { Ago, isKnown } from "@/ui/time";
import { assignees, setFields, useStatuses } from "./fields";
import { ParentDialog, PrerequisiteDialog } from "./relations";

const portsPerRun = 10;

export function Details({ task, canChange }: { task: Task; canChange?: boolean }) {
  const { run, project, parent, labels, blockedBy } = task;
  const statuses = useStatuses(task);
  const [Picker, setPicker] = useState<typeof ParentDialog>();
  const call = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const set = (fields: Parameters<typeof setFields>[1]) => call.mutate(() => setFields(task, fields));
  const remover = (tip: string, fields: Parameters<typeof set>[0]) =>
    canChange && (
      <Button className="detail-remove" variant="quiet" icon={X} tip={tip} onPress={() => set(fields)} />
    );
  const adder = (tip: string, picker: typeof ParentDialog) =>
    canChange && (
      <Button
        className="detail-add"
        variant="quiet"
        icon={Plus}
        aria-label={tip}
        onPress={() => setPicker(() => picker)}
      >
        Add
      </Button>
    );

  const minutes = run?.timeLimit ?? task.timeLimit;
  const details: Record<string, ReactNode> = {
    Status: (
      <Select
        aria-label="Status"
        title={
          hasOpenRun(task)
            ? "It follows the run. Stop, merge or discard that first."
            : "Setting it starts nothing."
        }
        disabled={!canChange || hasOpenRun(task)}
        options={statuses}
        value={task.status}
        onChange={(status) => call.mutate(() => setStatus(task, status))}
      />
    ),
    Assignee: canChange && (
      <Select
        aria-label="Assignee"
        options={
          assignees.some(({ value }) => value === task.assignee)
            ? assignees
            : [...assignees, { value: task.assignee, label: task.assignee }]
        }
        value={task.assignee}
        onChange={(assignee) => set({ assignee })}
      />
    ),
    "Claimed by": task.claimedBy,
    Priority: capitalised(task.priority),
    Labels: canChange && (
      <>
        {labels.map((label) => (
          <span key={label} className="detail-chip chip row">
            <span className="truncate">{label}</span>
            {remover(`Remove the label ${label}`, { labels: labels.filter((other) => other !== label) })}
          </span>
        ))}
        <NewLabel task={task} onAdd={(more) => set({ labels: [...new Set([...labels, ...more])] })} />
      </>
    ),
    Parent: parent ? (
      <Related project={project} id={parent}>
        {remover("Remove the parent", { parent: null })}
      </Related>
    ) : (
      adder("Set the parent", ParentDialog)
    ),
    "Waits for": ((canChange && !task.batch) || blockedBy.length > 0) && (
      <>
        {blockedBy.map((id) => (
          <Related key={id} project={project} id={id}>
            {remover(`Stop waiting for ${id}`, { blockedBy: blockedBy.filter((other) => other !== id) })}
          </Related>
        ))}
        {!task.batch && adder("Wait for a task", PrerequisiteDialog)}
      </>
    ),
    From: task.issue && <IssueLink project={project} number={task.issue} />,
    Flow: run?.flow && (
      <Link to="/flows/$name" params={{ name: run.flow }} search={{ project }}>
        {run.flow}
      </Link>
    ),
    Follows: task.follows && <Related project={project} id={task.follows} />,
    Agent: !task.batch && (run ? agentAndAccount(run) : (task.agent ?? "Automatic")),
    Model: !task.batch && capitalised(run?.model ?? task.model ?? "normal"),
    Host: placeOfTask(task).host,
    "Plan first": task.plan && "Yes",
    Group: task.group,
    Branch: run?.branch ?? task.onBranch ?? task.branch,
    Base: run?.base ?? task.base,
    Ports: run?.worktree && run.port && `${run.port} to ${run.port + portsPerRun - 1}`,
    "Time limit": minutes && count(minutes, "minute"),
    Created: isKnown(task.created) && <Ago at={task.created} />,
  };
  return (
    <section className="task-section" aria-label="Details">
      <header className="row">
        <h2 className="grow">Details</h2>
        {canChange && (
          <Button
            variant="quiet"
            tip={shortcuts.Task.details.title}
            icon={Pencil}
            aria-label={shortcuts.Task.details.title}
            keys={shortcuts.Task.details.keys}
            onPress={() => openTaskForm({ mode: "edit", task })}
          >
            Edit
          </Button>
        )}
      </header>
      <ErrorText error={call.error} />
      <dl className="details">
        {Object.entries(details).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt className="muted">{name}</dt>
                <dd className="row wrap">{value}</dd>
              </div>
            ),
        )}
      </dl>
      {Picker && <Picker task={task} onClose={() => setPicker(undefined)} />}
    </section>
  );
}

function Related({ project, id, children }: { project: string; id: string; children?: ReactNode }) {
  const other = useTask({ project, id });
  return (
    <span className="related row">
      <Link className="link fixed" {...taskPage({ project, id }, useScope())}>
        {id}
      </Link>
      <span className="grow truncate muted" title={other?.title}>
        {other?.finished ? "Finished" : other?.title}
      </span>
      {children}
    </span>
  );
}

function NewLabel({ task, onAdd }: { task: Task; onAdd: (labels: string[]) => void }) {
  const [text, setText] = useState("");
  const list = useId();
  const known = useProject(task.project)?.labels ?? [];
  function add() {
    if (text.trim()) onAdd(commaSeparated(text));
    setText("");
  }
  return (
    <Form className="new-label" onSubmit={add}>
      <Input aria-label="Add a label" placeholder="Add a label" list={list} value={text} onChange={setText} />
      <datalist id={list}>
        {known.map((label) => (
          <option key={label} value={label} />
        ))}
      </datalist>
    </Form>
  );
}
