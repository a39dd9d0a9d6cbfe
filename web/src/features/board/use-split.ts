import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "@/api/client";
import type { Schemas } from "@/api/types";
import { useScope } from "@/parts/scope";
import { useStored } from "@/ui/stored";

export type Proposal = Schemas["Proposal"] & { key: number; isWanted: boolean };

/** What a text was split into, as the person has edited it since. */
interface Draft {
  text: string;
  notice?: string | null;
  proposals: Proposal[];
}

const none: Draft = { text: "", proposals: [] };

/** Splitting the composer's text. Opened again for the same text, it shows the same proposals. */
export function useSplit(text: string, project: string | undefined) {
  const [isOpen, setOpen] = useState(false);
  const [stored, setDraft] = useStored(`draft:split:${useScope() ?? ""}`, none);
  const draft = stored.text === text && stored.proposals.length > 0 ? stored : undefined;
  const asking = useMutation({
    async mutationFn(text: string) {
      const { tasks, notice } = await ok(api.POST("/api/todos/split", { body: { text, project } }));
      const proposals = tasks.map((task, key) => ({ ...task, key, isWanted: true }));
      return { text, notice, proposals };
    },
  });
  // Only the answer to the latest question is taken.
  const ask = () => asking.mutate(text, { onSuccess: (answer) => setDraft(answer) });
  const isAsking = asking.isPending && asking.variables === text;
  return {
    isOpen,
    draft,
    setDraft,
    isAsking,
    error: asking.variables === text && asking.error,
    ask,
    open() {
      setOpen(true);
      if (!draft && !isAsking) ask();
    },
    close: () => setOpen(false),
  };
}
