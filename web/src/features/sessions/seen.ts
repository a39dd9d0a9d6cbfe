import { useEffect } from "react";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { change } from "./calls";

/** The daemon learns by itself only of those who look at a terminal, and not at a conversation. */
export function useMarkAsSeen({ id, unseen }: Session) {
  const marks = useMay()("sessions:control") && unseen;
  useEffect(() => {
    if (!marks) return;
    // If it fails, the mark stays, and that says enough.
    const mark = () => document.hidden || change({ id }, { unseen: false }).catch(() => {});
    mark();
    document.addEventListener("visibilitychange", mark);
    return () => document.removeEventListener("visibilitychange", mark);
  }, [id, marks]);
}
