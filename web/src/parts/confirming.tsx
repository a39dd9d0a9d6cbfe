// What the dialogs that land a task's work have in common.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { changesQuery } from "@/api/queries";
import type { Task } from "@/api/types";
import { count } from "@/ui/format";
import { isWritten, useDrafts } from "./review-drafts";

/** `to` is the version that was on show: the page behind may change while a dialog is open. */
export function useShownChanges(task: Task) {
  const { data: changes, error } = useQuery(changesQuery(task, task.run?.id));
  const [to, setTo] = useState<string>();
  if (changes && to === undefined) setTo(changes.to);
  return { changes, to, error };
}

export function UnsentWarning({ task }: { task: Task }) {
  const unsent = useDrafts(task)[0].filter(isWritten).length;
  return (
    unsent > 0 && <p className="needs-you">The agent has not seen your {count(unsent, "unsent comment")}.</p>
  );
}
