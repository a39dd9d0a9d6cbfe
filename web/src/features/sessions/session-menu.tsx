import "./sessions.css";
import { Ellipsis } from "lucide-react";
import type { Session } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Menu } from "@/ui/menu";
import { useActions } from "./actions";

/** All that can be done with a session. The palette has it too while that is the current one. */
export function SessionMenu({ session, isCurrent }: { session: Session; isCurrent: boolean }) {
  const { main, more } = useActions(session);
  useCommands(isCurrent ? [...main, ...more] : []);
  return (
    <Menu entries={[...main, ...more]}>
      <Button variant="quiet" icon={Ellipsis} tip="More" />
    </Menu>
  );
}
