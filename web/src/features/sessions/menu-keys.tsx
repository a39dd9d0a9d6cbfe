import { useMutation } from "@tanstack/react-query";
import { Toolbar } from "react-aria-components";
import type { Schemas, Session } from "@/api/types";
import { Button } from "@/ui/button";
import { toastError } from "@/ui/toast";
import { press } from "./calls";

const keys: [key: Schemas["Key"], face: string][] = [
  ["up", "↑"],
  ["down", "↓"],
  ["left", "←"],
  ["right", "→"],
  ["enter", "Enter"],
  ["escape", "Esc"],
  ["tab", "Tab"],
  ["space", "Space"],
  ["1", "1"],
  ["2", "2"],
  ["3", "3"],
  ["4", "4"],
  ["y", "y"],
  ["n", "n"],
  ["shift_tab", "⇧Tab"],
  ["ctrl_c", "Ctrl C"],
];

/** For answering a program's menus without opening its terminal. */
export function MenuKeys({ session }: { session: Session }) {
  const { mutate } = useMutation({
    mutationFn: (key: Schemas["Key"]) => press(session, key),
    // Down and then Enter must arrive in that order.
    scope: { id: `keys ${session.id}` },
    onError: toastError,
  });
  return (
    <Toolbar className="menu-keys row wrap" aria-label="Menu keys">
      {keys.map(([key, face]) => (
        <Button key={key} aria-label={`Press ${key.replace("_", " ")}`} onPress={() => mutate(key)}>
          {face}
        </Button>
      ))}
    </Toolbar>
  );
}
