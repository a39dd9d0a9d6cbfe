// The frame shows a session's dialogs. A card is made anew when it changes lanes, and would lose an open one.

import { create } from "zustand";
import type { Session } from "@/api/types";

export interface DialogRequest {
  kind: "rename" | "notes" | "group" | "program" | "account" | "servers" | "fork" | "forward" | "finish";
  /** As it was when the dialog opened. */
  session: Session;
}

export interface DialogProps {
  session: Session;
  onClose: () => void;
}

export const useSessionDialog = create<{ request?: DialogRequest }>(() => ({}));

export function openDialog(kind: DialogRequest["kind"], session: Session) {
  useSessionDialog.setState({ request: { kind, session } });
}
