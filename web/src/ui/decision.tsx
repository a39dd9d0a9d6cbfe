// A double click or a late key must not decide on something that has only just come into view.

import { type ComponentProps, useEffect, useState } from "react";
import { Button } from "./button";

const glanceMilliseconds = 500;

/** Whether `subject` has been on show for a moment. The moment starts once it is loaded. */
export function useHasSettled(subject: string, isLoaded = true): boolean {
  const [settled, setSettled] = useState<string>();
  if (settled !== undefined && settled !== subject) setSettled(undefined);
  useEffect(() => {
    if (!isLoaded) return;
    const timer = setTimeout(() => setSettled(subject), glanceMilliseconds);
    return () => clearTimeout(timer);
  }, [subject, isLoaded]);
  return settled === subject;
}

type Props = Omit<ComponentProps<typeof Button>, "onPress" | "onClick"> & { onPress: () => void };

/** A button that ignores the second click of a double click. */
export function DecisionButton({ onPress, ...rest }: Props) {
  return <Button {...rest} onClick={({ detail }) => detail <= 1 && !rest.isPending && onPress()} />;
}
