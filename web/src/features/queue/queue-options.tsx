import { Link } from "@tanstack/react-router";
import { limitOptions } from "@/parts/limits";
import { changeQueue, usePauseCommand, useQueue, useRetryFailedCommand } from "@/parts/queue-calls";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Sentence } from "@/ui/error-text";
import { Checkbox, SelectField } from "@/ui/field";

const switches = [
  { key: "enabled", name: "Start queued tasks", about: "when this is off, those under way carry on" },
  { key: "route", name: "Route plain lines", about: "a light model picks their agent and model" },
  {
    key: "resume",
    name: "Wait for parked accounts",
    about: "otherwise a task that no other can take is flagged",
  },
  {
    key: "switchAgents",
    name: "Switch agents",
    about: "a task that names its agent may move to another while all its accounts are parked",
  },
  { key: "keepAwake", name: "Keep this machine awake", about: "while work runs" },
] as const;

export default function QueueOptions() {
  const queue = useQueue();
  const project = useScope();
  const commands = [usePauseCommand(), useRetryFailedCommand()];
  if (!queue) return null;
  const { parallel, perAccount, maxReviews, running, queued, reason } = queue;

  return (
    <div className="page">
      <header>
        <div className="row wrap">
          <h1 className="grow">Queue</h1>
          {commands.map(({ title, icon, run }, index) => (
            <Button key={index} icon={icon} onPress={run}>
              {title}
            </Button>
          ))}
        </div>
        <p className="muted">
          {running} of {parallel} running, {queued} waiting. {reason && <Sentence text={reason} />}
        </p>
      </header>
      <section className="stack" aria-label="Switches">
        {switches.map(({ key, name, about }) => (
          <Checkbox key={key} checked={queue[key]} onChange={(isOn) => changeQueue({ [key]: isOn })}>
            <span>
              {name} <span className="muted">· {about}</span>
            </span>
          </Checkbox>
        ))}
      </section>
      <section className="stack">
        <h2>Limits</h2>
        <div className="pairs">
          <SelectField
            label="Tasks that run at once"
            value={`${parallel}`}
            options={limitOptions(parallel)}
            onChange={(limit) => changeQueue({ parallel: Number(limit) })}
          />
          <SelectField
            label="Tasks on one account"
            hint={
              <>
                An{" "}
                <Link className="link" to="/accounts" search={{ project }}>
                  account
                </Link>{" "}
                can have a limit of its own.
              </>
            }
            value={`${perAccount ?? 0}`}
            options={[
              { value: "0", label: "2, or any number for a custom agent" },
              ...limitOptions(perAccount),
            ]}
            onChange={(limit) => changeQueue({ perAccount: Number(limit) })}
          />
          <SelectField
            label="Most tasks that wait for review"
            hint="While so many do, nothing new starts."
            value={`${maxReviews}`}
            options={[{ value: "0", label: "No limit" }, ...limitOptions(maxReviews)]}
            onChange={(limit) => changeQueue({ maxReviews: Number(limit) })}
          />
        </div>
        <p className="muted">
          A{" "}
          <Link className="link" to="/settings/groups" search={{ project }}>
            group
          </Link>{" "}
          can have a limit too.
        </p>
      </section>
    </div>
  );
}
