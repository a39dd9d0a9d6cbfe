import { useMutation } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { api, ofProject } from "@/api/client";
import { caughtUp } from "@/api/connection";
import type { Project, Schemas } from "@/api/types";
import { statusName } from "@/parts/columns";
import { StatusRing, statusColors } from "@/parts/status-ring";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { capitalised, ErrorText } from "@/ui/error-text";
import { Input, Select } from "@/ui/field";
import { Form } from "@/ui/form";
import { slugOf } from "@/ui/format";
import { useStored } from "@/ui/stored";
import { toast } from "@/ui/toast";

/** A new one has no id until it is saved, so rows go by `key`. */
type Row = Schemas["StatusDefinition"] & { key: string; typed?: string };

export function Statuses({ project }: { project: Project }) {
  const [draft, setDraft] = useStored<Row[] | undefined>(`draft:statuses:${project.slug}`, undefined);
  const rows: Row[] = draft ?? project.statuses.map((status) => ({ ...status, key: status.id }));
  const save = useMutation({
    mutationFn(sent: Row[]) {
      const statuses = sent.map(({ id, key, name, typed, color }) => ({
        // The daemon makes an id from the name, which takes Latin letters.
        id: id || (slugOf(typed ?? "") ? "" : key),
        name: typed ?? name,
        color,
      }));
      return api
        .PATCH("/api/projects/{project}", { params: ofProject(project.slug), body: { statuses } })
        .then(caughtUp);
    },
    onSuccess(_, sent) {
      // What was changed meanwhile stays a draft.
      setDraft((now) => (now === sent ? undefined : now));
      toast(`Saved the statuses of ${project.name}.`);
    },
  });
  // Above the last, so that what is finished stays so.
  const add = () =>
    setDraft(
      rows.toSpliced(-1, 0, { id: "", key: `status_${Date.now().toString(36)}`, typed: "", color: "gray" }),
    );
  useCommands([{ title: "Add a status", icon: Plus, run: add }]);

  return (
    <Form aria-label="Statuses" onSubmit={() => save.isPending || save.mutate(rows)}>
      <header>
        <h2>Statuses</h2>
        <p className="muted">The board's columns. New tasks get the first, and the last means finished.</p>
      </header>
      <ol className="statuses plain-list stack">
        {rows.map((row, index) => {
          const name = row.typed ?? statusName(project, row.id);
          const color = row.color || "gray";
          const colors = [...new Set([...Object.keys(statusColors), color])];
          const set = (change: Partial<Row>) => setDraft(rows.with(index, { ...row, ...change }));
          const without = rows.toSpliced(index, 1);
          const move = (by: number) => () => setDraft(without.toSpliced(index + by, 0, row));
          return (
            <li key={row.key} className="row">
              <StatusRing color={color} />
              <Input
                aria-label={`Name of status ${index + 1}`}
                required
                autoFocus={row.typed === "" && !row.id}
                value={name}
                onChange={(typed) => set({ typed })}
              />
              <Select
                aria-label={`Colour of ${name}`}
                className="fixed"
                value={color}
                options={colors.map((value) => ({ value, label: capitalised(value) }))}
                onChange={(color) => set({ color })}
              />
              <span className="status-buttons row fixed">
                <Button
                  variant="quiet"
                  icon={ArrowUp}
                  tip={`Move ${name} up`}
                  isDisabled={index === 0}
                  onPress={move(-1)}
                />
                <Button
                  variant="quiet"
                  icon={ArrowDown}
                  tip={`Move ${name} down`}
                  isDisabled={index === rows.length - 1}
                  onPress={move(1)}
                />
                <Button
                  variant="quiet"
                  icon={X}
                  tip={`Remove ${name}`}
                  isDisabled={rows.length <= 2}
                  onPress={() => setDraft(without)}
                />
              </span>
            </li>
          );
        })}
      </ol>
      <ErrorText error={save.error} />
      <div className="row wrap">
        <Button icon={Plus} onPress={add}>
          Add a status
        </Button>
        {draft && (
          <>
            <Button type="submit" variant="primary" isPending={save.isPending}>
              Save the statuses
            </Button>
            <Button
              variant="quiet"
              onPress={() => {
                setDraft(undefined);
                save.reset();
              }}
            >
              Undo my changes
            </Button>
          </>
        )}
      </div>
    </Form>
  );
}
