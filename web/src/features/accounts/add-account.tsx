import { useMutation } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { useAgents } from "@/api/queries";
import type { Account } from "@/api/types";
import { variablesIn } from "@/parts/variables";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { Field, SelectField, TextField, verbatim } from "@/ui/field";
import { Form } from "@/ui/form";
import { TextArea } from "@/ui/text-area";
import { toast } from "@/ui/toast";

export const blank = { name: "", agent: "", dir: "", variables: "", limit: "" };

interface Props {
  draft: typeof blank;
  onChange: (draft: typeof blank) => void;
  onAdded: (account: Account, canSignIn: boolean) => void;
  onClose: () => void;
}

export function AddAccount({ draft, onChange, onAdded, onClose }: Props) {
  const agents = useAgents();
  const installed = agents.data?.filter(({ installed }) => installed) ?? [];
  const agent = installed.find(({ name }) => name === draft.agent) ?? installed[0];
  const bind = (key: keyof typeof blank) => ({
    value: draft[key],
    onChange: (value: string) => onChange({ ...draft, [key]: value }),
  });
  const add = useMutation({
    async mutationFn() {
      const body = {
        name: draft.name,
        agent: agent?.name,
        dir: draft.dir.trim() || null,
        env: variablesIn(draft.variables),
        parallel: draft.limit ? Number(draft.limit) : null,
      };
      return ok(api.POST("/api/accounts", { body }));
    },
    onSuccess(account) {
      toast(`Added ${account.label}.`);
      onAdded(account, !!agent?.signIn);
    },
  });

  return (
    <Dialog title="Add an account" onClose={onClose}>
      <Form onSubmit={() => add.isPending || add.mutate()}>
        <div className="pairs">
          <TextField
            label="Name"
            placeholder="For example: work"
            required
            autoFocus
            {...verbatim}
            {...bind("name")}
          />
          <SelectField
            label="Agent"
            required
            hint={agents.data && !agent && "No agent is installed. Install one under Agents first."}
            options={installed.map(({ name, label }) => ({ value: name, label }))}
            {...bind("agent")}
            value={agent?.name ?? ""}
          />
        </div>
        <TextField
          label="Folder"
          placeholder="A new one"
          hint="It holds the account's sign-in, settings and conversations. It may exist already."
          {...verbatim}
          {...bind("dir")}
        />
        <Field label="Variables" hint="For its sessions: NAME=VALUE on each line.">
          {(control) => (
            <TextArea {...control} className="mono" rows={2} {...verbatim} {...bind("variables")} />
          )}
        </Field>
        <TextField
          label="Tasks at once"
          type="number"
          min={0}
          max={1000}
          placeholder="As the queue says"
          {...bind("limit")}
        />
        <ErrorText error={add.error ?? agents.error} />
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter" isPending={add.isPending}>
            Add
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
