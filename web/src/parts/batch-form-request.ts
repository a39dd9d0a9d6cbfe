// The batch form opens from the board, the palette and a key. The frame shows it.

import { create } from "zustand";

export const useIsBatchFormOpen = create(() => false);

export function openBatchForm() {
  useIsBatchFormOpen.setState(true, true);
}

export function closeBatchForm() {
  useIsBatchFormOpen.setState(false, true);
}
