import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useId, useState } from "react";
import { api, ok } from "@/api/client";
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
  const [unsaved, setUnsaved] = useState<Partial<Fields>>({});
  const [refusals, setRefusals] = useState<Partial<Record<Text, string>>>({});
  const saved = fieldsOf(project);
  const fields = { ...saved, ...unsaved };
  const hold = (change: Partial<Fields>) => setUnsaved((now) => ({ ...now, ...change }));
  // What was changed on the way is still to be saved.
  const release = (sent: Partial<Fields>) =>
    setUnsaved((now) =>
      Object.fromEntries(Object.entries(now).filter(([key, value]) => sent[key as keyof Fields] !== value)),
    );
  const { mutateAsync: save } = useMutation({
    mutationFn(sent: Partial<Fields>) {
      const body = { ...sent, permissions: sent.permissions === "" ? null : sent.permissions };
      return ok(api.PATCH("/api/projects/{project}", { params: { path: { project: project.slug } }, body }));
    },
    onSuccess(_, sent) {
      release(sent);
      toast(`Saved the settings of ${project.name}.`, undefined, "project settings");
    },
    scope: { id: "settings" },
  });

  function choose(change: Partial<Fields>) {
    hold(change);
    save(change).catch((error) => [release(change), toastError(error)]);
  }
  function submit(key: Text) {
    const change = { [key]: fields[key] };
    setRefusals((now) => ({ ...now, [key]: undefined }));
    if (fields[key] === saved[key]) return release(change);
    save(change).catch((error: Error & { hint?: string }) => {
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
      onChange: (value: string) => hold({ [key]: value }),
      onBlur: () => submit(key),
      onKeyDown: (event: KeyboardEvent) => event.key === "Enter" && submit(key),
    }),
  };
}

export type ProjectFields = ReturnType<typeof useProjectFields>;
