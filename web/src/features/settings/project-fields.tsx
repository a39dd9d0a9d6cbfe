import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useId, useState } from "react";
import { api, ofProject } from "@/api/client";
import { useOnTheirWay } from "@/api/on-their-way";
import type { Priority, Project, Schemas } from "@/api/types";
import { Sentence } from "@/ui/error-text";
import { verbatim } from "@/ui/field";
import { toast, toastError } from "@/ui/toast";
import type { Landing } from "./landing-fields";

type Text = "base" | "setup" | "check" | "dev" | "teardown" | "worktrees";

interface Fields extends Landing, Record<Text, string> {
  agent: string;
  priority: Priority;
  permissions: Schemas["Permissions"] | "";
  worktree: boolean;
  agentsFinish: boolean;
  sandbox: boolean;
  accounts: string[];
  route: boolean | null;
  lfs: boolean;
}

function fieldsOf(project: Project): Fields {
  return {
    agent: project.agent ?? "",
    priority: project.priority,
    base: project.base ?? "",
    setup: project.setup ?? "",
    check: project.check ?? "",
    permissions: project.permissions ?? "",
    worktree: project.worktree,
    agentsFinish: project.agentsFinish,
    sandbox: project.sandbox,
    accounts: project.accounts,
    route: project.route ?? null,
    merge: project.merge,
    autoMerge: project.autoMerge,
    pullRequests: project.pullRequests,
    reviewer: project.reviewer ?? "",
    dev: project.dev ?? "",
    teardown: project.teardown ?? "",
    worktrees: project.worktrees ?? "",
    lfs: project.lfs,
  };
}

/** A choice is saved at once, and a text on Enter or on leaving its field. A refused text stays, with the cause. */
export function useProjectFields(project: Project) {
  const id = useId();
  const [typed, setTyped] = useState<Partial<Record<Text, string>>>({});
  const [onTheirWay, show] = useOnTheirWay<Partial<Fields>>();
  const [refusals, setRefusals] = useState<Partial<Record<Text, string>>>({});
  const saved = fieldsOf(project);
  const fields: Fields = Object.assign({}, saved, ...onTheirWay, typed);
  const { mutateAsync: send } = useMutation({
    mutationFn(sent: Partial<Fields>) {
      const body = { ...sent, permissions: sent.permissions === "" ? null : sent.permissions };
      return api.PATCH("/api/projects/{project}", { params: ofProject(project.slug), body });
    },
    onSuccess: () => toast(`Saved the settings of ${project.name}.`, undefined, "project settings"),
    scope: { id: "settings" },
  });

  const save = (change: Partial<Fields>) => show(change, send(change));
  const choose = (change: Partial<Fields>) => void save(change).catch(toastError);
  function submit(key: Text) {
    const sent = fields[key];
    // What was typed on the way is still to be saved.
    const release = () =>
      setTyped(({ [key]: now, ...others }) =>
        now === undefined || now === sent ? others : { ...others, [key]: now },
      );
    setRefusals((now) => ({ ...now, [key]: undefined }));
    if (sent === saved[key] && !onTheirWay.some((change) => key in change)) return release();
    save({ [key]: sent }).then(release, (error: Error & { hint?: string }) => {
      setRefusals((now) => ({ ...now, [key]: `Not saved. ${error.message} ${error.hint ?? ""}` }));
      // The click that left the field may have left the page too.
      if (!document.getElementById(id)) toastError(error);
    });
  }
  return {
    id,
    fields,
    choose,
    choice: <Key extends keyof Fields>(key: Key) => ({
      value: fields[key],
      onChange: (value: Fields[Key]) => choose({ [key]: value }),
    }),
    text: (key: Text, hint?: string) => ({
      ...verbatim,
      value: fields[key],
      hint: refusals[key] ? (
        <span className="bad" role="alert">
          <Sentence text={refusals[key]} />
        </span>
      ) : (
        hint
      ),
      onChange: (value: string) => setTyped((now) => ({ ...now, [key]: value })),
      onBlur: () => submit(key),
      onKeyDown: (event: KeyboardEvent) => event.key === "Enter" && submit(key),
    }),
  };
}

export type ProjectFields = ReturnType<typeof useProjectFields>;
