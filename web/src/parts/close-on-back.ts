import { useBlocker } from "@tanstack/react-router";
import { useCallback } from "react";

/** Has Back close a form, rather than turn the page behind it. */
export function useCloseOnBack(isOpen: boolean, close: () => void) {
  const shouldBlockFn = useCallback(
    ({ action }: { action: string }) => {
      if (action !== "PUSH" && action !== "REPLACE") close();
      return action === "BACK";
    },
    [close],
  );
  useBlocker({ disabled: !isOpen, enableBeforeUnload: false, shouldBlockFn });
}
