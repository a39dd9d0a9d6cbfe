import { useCallback, useMemo, useState } from "react";
import type { Place } from "@/parts/review-drafts";
import { identityKey, type TaskIdentity } from "@/parts/task-identity";
import { useStored } from "@/ui/stored";
import type { Hunk } from "./patch";
import { type FileChange, patchKey } from "./queries";
import type { FileView } from "./rows";

/** A change of more lines than this is loaded only when asked for. */
const mostUnasked = 2000;

const nothingViewed: string[] = [];

/** Which files are viewed, open and loaded. All of it is kept by version, so a new change starts afresh. */
export function useFiles(task: TaskIdentity, changes: FileChange[], places: Place[]) {
  const [viewed, setViewed] = useStored(`viewed:${identityKey(task)}`, nothingViewed);
  const [opened, setOpened] = useState<Record<string, boolean | undefined>>({});
  const [askedFor, setAskedFor] = useState<string[]>([]);
  const [patches, setPatches] = useState<Record<string, Hunk[]>>({});

  const files = useMemo(() => {
    const viewedKeys = new Set(viewed);
    return changes.map((change): FileView => {
      const key = patchKey(change);
      const isViewed = viewedKeys.has(key);
      return {
        change,
        isViewed,
        isOpen: opened[key] ?? !(isViewed || change.generated),
        isHeldBack: change.added + change.removed > mostUnasked && !askedFor.includes(change.path),
        hunks: patches[key],
        places: places.filter(({ path }) => path === change.path),
      };
    });
  }, [changes, viewed, opened, askedFor, patches, places]);

  const setOpen = (change: FileChange, isOpen: boolean | undefined) =>
    setOpened((opened) => ({ ...opened, [patchKey(change)]: isOpen }));

  return {
    files,
    setOpen,
    setViewed(change: FileChange, isViewed: boolean) {
      const key = patchKey(change);
      setViewed((keys) => (isViewed ? [...keys, key] : keys.filter((other) => other !== key)));
      setOpen(change, undefined);
    },
    askFor: ({ path }: FileChange) => setAskedFor((paths) => [...paths, path]),
    putPatch: useCallback((key: string, hunks: Hunk[]) => {
      setPatches((patches) => (patches[key] ? patches : { ...patches, [key]: hunks }));
    }, []),
  };
}

export type Files = ReturnType<typeof useFiles>;
