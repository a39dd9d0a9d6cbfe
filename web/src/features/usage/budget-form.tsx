import { useMutation } from "@tanstack/react-query";
import { ApiError } from "@/api/error";
import { useLive, useProjects } from "@/api/live";
import type { BudgetStatus } from "@/api/types";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, SelectField, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { useStored } from "@/ui/stored";
import { setBudget } from "./budget-calls";
import { budgetIn, type Fields, fieldsOf, freeName } from "./budget-fields";

const spans = (["task", "session", "group", "day", "week", "month"] as const).map((per) => ({
  value: per,
  label: `Each ${per}`,
}));

const untouched: Partial<Fields> = {};

interface Props {
  /** One that has no name is new. */
  budget: Partial<BudgetStatus>;
  onClose: () => void;
}

export function BudgetForm({ budget, onClose }: Props) {
  const key = budget.name ?? `new:${budget.project ?? ""}`;
  const [changes, setChanges] = useStored(`draft:budget:${key}`, untouched);
  const fields = { ...fieldsOf(budget), ...changes };
  const bind = <Key extends keyof Fields>(key: Key) => ({
    value: fields[key],
    onChange: (value: Fields[Key]) => setChanges({ ...changes, [key]: value }),
  });
  const taken = useLive((state) => state.budgets).map(({ name }) => name);
  const projects = [
    { value: "", label: "All work" },
    ...useProjects().map(({ slug, name }) => ({ value: slug, label: name })),
  ];
  if (projects.every(({ value }) => value !== fields.project))
    projects.push({ value: fields.project, label: fields.project });

  const save = useMutation({
    async mutationFn() {
      const name = budget.name ?? (fields.name.trim().toLowerCase() || freeName(fields, taken));
      // The daemon would replace the other.
      if (!budget.name && taken.includes(name)) {
        throw new ApiError({
          kind: "refused",
          error: `There is a budget \`${name}\` already.`,
          hint: "Give another name, or edit that one.",
        });
      }
      await setBudget(name, budgetIn(fields));
    },
    onSuccess() {
      onClose();
      setChanges(undefined);
    },
  });

  return (
    <Dialog title={budget.name ? `Edit the budget ${budget.name}` : "Add a budget"} onClose={onClose}>
      <Form onSubmit={() => save.isPending || save.mutate()}>
        <div className="pairs">
          <SelectField label="For" options={spans} {...bind("per")} />
          <SelectField label="In" options={projects} {...bind("project")} />
          <TextField
            label="Dollars"
            type="number"
            min={0}
            step="any"
            hint="Of estimated cost."
            autoFocus
            {...bind("usd")}
          />
          <TextField
            label="Tokens"
            placeholder="For example: 20M"
            hint="Cached ones count too."
            {...bind("tokens")}
          />
        </div>
        <p className="small muted">Give either or both. Whichever is reached first counts.</p>
        {!budget.name && (
          <TextField
            label="Name"
            placeholder={freeName(fields, taken)}
            autoCapitalize="off"
            {...bind("name")}
          />
        )}
        <Checkbox checked={fields.warn} onChange={bind("warn").onChange}>
          <span>
            Only warn <span className="muted">· otherwise work is paused once it is spent</span>
          </span>
        </Checkbox>
        <ErrorText error={save.error} />
        <DialogButtons>
          {changes !== untouched && (
            <Button variant="quiet" onPress={() => setChanges(undefined)}>
              Undo my changes
            </Button>
          )}
          <Button type="submit" variant="primary" keys="Enter" isPending={save.isPending}>
            Save
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
