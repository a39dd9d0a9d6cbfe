// A flow as it is being edited. What is not saved yet outlives the page.

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useSyncExternalStore } from "react";
import { api, ofName, ok } from "@/api/client";
import { hasKind } from "@/api/error";
import { useMay } from "@/api/may";
import { flowsQuery, queryClient } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { storedKeys, subscribeToStored, useStored, writeStored } from "@/ui/stored";
import { toast, withdrawToasts } from "@/ui/toast";
import { changeFlow, saveFlow } from "./calls";
import type { Definition } from "./kinds";

export type Draft = Schemas["FlowDraft"];

const keyOf = (name: string) => `draft:flow:${name}`;

/** Nothing runs until it is saved. */
export function beginFlow(name: string, draft: Draft) {
  writeStored(keyOf(name), { draft });
}

export function useUnsavedFlows(): string[] {
  const names = () =>
    storedKeys().flatMap((key) => (key.startsWith(keyOf("")) ? key.slice(keyOf("").length) : []));
  return useSyncExternalStore(subscribeToStored, () => names().sort().join("/"))
    .split("/")
    .filter(Boolean);
}

export function useFlowDraft(name: string) {
  const may = useMay();
  const [kept, setUnsaved] = useStored<Schemas["NewFlow"] | undefined>(keyOf(name), undefined);
  const unsaved = may("admin") ? kept : undefined;
  const fileKey = [flowsQuery, "file", name];
  const file = useQuery({
    queryKey: fileKey,
    queryFn: () =>
      ok(api.GET("/api/flows/{name}/file", { params: ofName(name) })).catch((error) =>
        hasKind(error, "not_found") ? null : Promise.reject(error),
      ),
  });
  const draft = unsaved?.draft ?? (file.data ? { text: file.data.text } : undefined);
  const check = useQuery({
    queryKey: [flowsQuery, "check", name, draft],
    queryFn: ({ signal }) => ok(api.POST("/api/flow-checks", { body: draft ?? {}, signal })),
    enabled: !!draft && may("flows:run"),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useMutation({
    async mutationFn(overwrites: boolean | undefined) {
      if (!unsaved) return;
      const saved = await saveFlow(name, overwrites ? { ...unsaved, previous: file.data?.text } : unsaved);
      queryClient.setQueryData(fileKey, saved);
      // What was typed meanwhile stays a draft.
      setUnsaved((now) => (now === unsaved ? undefined : { ...now, previous: saved.text }));
    },
  });
  const replace = (draft: Draft) =>
    setUnsaved({ previous: unsaved ? unsaved.previous : file.data?.text, draft });
  const known = unsaved ? check.data : file.data;
  const definition = draft?.definition ?? known?.definition ?? undefined;
  const edit = (definition: Definition) => replace({ text: draft?.text, definition });
  const latest = useRef({ definition, edit });
  useEffect(() => {
    latest.current = { definition, edit };
  });
  useEffect(() => () => withdrawToasts(`flow/${name}`), [name]);
  /** `undo` is given the flow as it is by then, so that later edits stay. */
  function offerUndo(text: string, undo: (flow: Definition) => Definition) {
    function run() {
      const { definition, edit } = latest.current;
      if (definition) edit(undo(definition));
    }
    toast(text, { title: "Undo", run }, `flow/${name}/${Date.now()}`);
  }
  /** It takes effect at once, and a draft then says the same. */
  async function switchFile(enabled: boolean) {
    const { rewrite, definition: switched } = (file.data && (await changeFlow(name, { enabled }))) ?? {};
    if (rewrite)
      queryClient.setQueryData(fileKey, { ...file.data, text: rewrite.after, definition: switched });
    setUnsaved(
      (now) =>
        now && {
          // Any other change to the file is someone else's, and must not be saved over unseen.
          previous: rewrite && now.previous === rewrite.before ? rewrite.after : now.previous,
          draft: {
            ...now.draft,
            definition: { ...(now.draft?.definition ?? definition), enabled: enabled ? undefined : false },
          },
        },
    );
    await file.refetch();
  }
  const { mutateAsync: switchOn } = useMutation({ mutationFn: switchFile, scope: { id: `flow ${name}` } });
  return {
    file,
    draft,
    unsaved,
    checked: check.data,
    error: file.error ?? check.error,
    definition,
    switchOn,
    problems: known?.problems ?? [],
    /** Its file has changed since the draft was begun. */
    isBehind: !!unsaved && !!file.data && unsaved.previous !== file.data.text && !save.isPending,
    save,
    replace,
    edit,
    offerUndo,
    setUnsaved,
  };
}

export type FlowDraft = ReturnType<typeof useFlowDraft>;
