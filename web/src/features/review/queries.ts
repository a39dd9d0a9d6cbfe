import { keepPreviousData, queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { api, ofTask, ok } from "@/api/client";
import { changesQuery } from "@/api/queries";
import type { Schemas, TaskName } from "@/api/types";
import type { Token } from "./highlight";
import { type Hunk, parseHunks } from "./patch";

export type FileChange = Schemas["FileChange"];

/** The two git objects that are compared, and whose they are. */
export interface Comparison {
  task: TaskName;
  from: string;
  to: string;
}

export function useChanges(task: TaskName, run: string, sinceReview: boolean) {
  return useQuery({ ...changesQuery(task, run, sinceReview), placeholderData: keepPreviousData });
}

/** The same for as long as the file's change is, whatever happens to the others. */
export function patchKey({ path, oldPath, version }: FileChange): string {
  return JSON.stringify([path, oldPath, version]);
}

export function patchQuery({ task, from, to }: Comparison, file: FileChange) {
  const params = {
    ...ofTask(task),
    query: { from, to, path: file.path, oldPath: file.oldPath ?? undefined },
  };
  return queryOptions({
    queryKey: ["patch", patchKey(file)],
    async queryFn({ signal }) {
      const { text } = await ok(api.GET("/api/projects/{project}/tasks/{id}/patch", { params, signal }));
      return parseHunks(text);
    },
    staleTime: Infinity,
    structuralSharing: false,
  });
}

export function usePatch(comparison: Comparison, file: FileChange, isWanted: boolean) {
  return useQuery({ ...patchQuery(comparison, file), enabled: isWanted });
}

/** Just receiving the tokens of a longer change would stall the page. */
export const mostHighlighted = 10_000;

let worker: Worker | undefined;

export function useTokens(file: FileChange, hunks: Hunk[] | undefined) {
  function ask() {
    worker ??= new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ path: file.path, hunks }, [port2]);
    return new Promise<Token[][]>((resolve) => {
      port1.onmessage = ({ data }) => {
        port1.close();
        resolve(data);
      };
    });
  }
  return useQuery({
    queryKey: ["tokens", patchKey(file)],
    queryFn: hunks && file.added + file.removed <= mostHighlighted ? ask : skipToken,
    staleTime: Infinity,
    structuralSharing: false,
  }).data;
}
