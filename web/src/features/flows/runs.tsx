import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleStop } from "lucide-react";
import { api, ok } from "@/api/client";
import { useTask } from "@/api/live";
import { useMay } from "@/api/may";
import type { Schemas, TaskName } from "@/api/types";
import { useScope } from "@/parts/scope";
import { TaskLine } from "@/parts/task-line";
import { Button } from "@/ui/button";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { OutsideLink } from "@/ui/outside-link";
import { Ago } from "@/ui/time";
import { toastError } from "@/ui/toast";
import { stopRun, useRuns } from "./calls";
import { before } from "./graph";
import { isOpen, StateMark } from "./looks";

type Run = Schemas["FlowRun"];

export function RunList({ name, isSaved }: { name: string; isSaved: boolean }) {
  const { data: runs, error } = useRuns(name, isSaved);
  const project = useScope();
  if (!isSaved || runs?.length === 0) return <p className="muted">It has not run yet.</p>;
  if (!runs) return <ErrorText error={error} />;
  return (
    <ul className="rows plain-list" aria-label="Runs">
      {runs.map(({ id, state, cause, reason, created }) => (
        <li key={id} className="link-row">
          <div className="row">
            <Link className="grow truncate" to="/flows/$name" params={{ name }} search={{ project, run: id }}>
              {cause.replaceAll("`", "")}
            </Link>
            <StateMark state={state} />
          </div>
          <p className="small muted">
            <Ago at={created} /> · <Sentence text={reason} />
          </p>
        </li>
      ))}
    </ul>
  );
}

interface DetailsProps {
  run: Run;
  /** The step whose output is open. */
  selected: string | undefined;
  onSelect: (id: string | undefined) => void;
}

export function RunDetails({ run, selected, onSelect }: DetailsProps) {
  const { id, state, cause, reason, created, definition, input, woke } = run;
  const may = useMay();
  const stop = useMutation({ mutationFn: () => stopRun(id), onError: toastError });
  const steps = Object.entries(run.steps).sort(
    ([a], [b]) => before(definition, a).size - before(definition, b).size,
  );
  const news = state === "waiting" || state === "missed" ? reason : woke;
  const told = [input.sender, input.subject, input.text].filter(Boolean).join("\n");
  return (
    <>
      <div className="row">
        <h2 className="grow">
          <Sentence text={cause} />
        </h2>
        <StateMark state={state} />
        {isOpen(run) && may("flows:run") && (
          <Button
            variant="quiet"
            icon={CircleStop}
            tip="Stop the run"
            isPending={stop.isPending}
            onPress={() => stop.mutate()}
          />
        )}
      </div>
      <p className="small muted">
        <Ago at={created} />
        {news && (
          <>
            {" "}
            · <Sentence text={news} />
          </>
        )}
      </p>
      {told && (
        <details className="fold">
          <summary>What set it off</summary>
          <Output label="What set it off" text={told} from="start" />
        </details>
      )}
      {state !== "missed" && steps.length > 0 && (
        <ul className="rows plain-list" aria-label="Steps">
          {steps.map(([name, step]) => (
            <li key={name} className="flow-step" aria-label={name}>
              <button
                type="button"
                className="row"
                aria-expanded={name === selected}
                onClick={() => onSelect(name === selected ? undefined : name)}
              >
                <b className="grow truncate">{name}</b>
                <StateMark state={step.state} />
              </button>
              {step.line && (
                <p className="small muted">
                  <Sentence text={step.line} />
                </p>
              )}
              {step.task && <OwnTask name={step.task} />}
              {step.url && <OutsideLink href={step.url}>Open the pull request</OutsideLink>}
              {name === selected && step.started && (
                <StepOutput id={id} step={name} isRunning={isOpen(step)} />
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function OwnTask({ name }: { name: TaskName }) {
  const task = useTask(name);
  return task && <TaskLine task={task} />;
}

function StepOutput({ id, step, isRunning }: { id: string; step: string; isRunning: boolean }) {
  const { data, error } = useQuery({
    queryKey: ["step output", id, step, isRunning],
    queryFn: () => ok(api.GET("/api/flow-runs/{id}/steps/{step}/output", { params: { path: { id, step } } })),
    // Output is no event.
    refetchInterval: isRunning && 1000,
    placeholderData: keepPreviousData,
  });
  if (!data) return <ErrorText error={error} />;
  return data.text ? (
    <Output label={`Output of ${step}`} text={data.text} />
  ) : (
    <p className="small muted">It has printed nothing.</p>
  );
}
