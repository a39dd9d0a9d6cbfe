import { Link } from "@tanstack/react-router";
import { CircleCheck, CircleHelp } from "lucide-react";
import { useAccounts, useLive, useSession } from "@/api/live";
import { taskPage, useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { Sentence } from "@/ui/error-text";

/** In place of an item that a link names and the inbox does not have. */
export function StaleLink({ item, onLeave }: { item: string; onLeave: () => void }) {
  const scope = useScope();
  const task = useLive((state) => state.tasks.get(item));
  const session = useSession(item);
  const account = useAccounts().find(({ id }) => item === `account:${id}`);
  const known = task ?? session ?? (account && { reason: account.parked?.reason ?? "It takes tasks again." });
  return (
    <Empty
      icon={known ? CircleCheck : CircleHelp}
      title={`${task?.id ?? session?.title ?? account?.label ?? "That item"} is not in this inbox`}
      text={known ? <Sentence text={known.reason} /> : "It was deleted, or the link is wrong."}
    >
      <div className="row wrap">
        <Button onPress={onLeave}>Show the inbox</Button>
        {task && (
          <Link className="button" {...taskPage(task, scope)}>
            Open the task
          </Link>
        )}
        {session && (
          <Link className="button" to="/sessions/$id" params={{ id: session.id }}>
            Open the session
          </Link>
        )}
      </div>
    </Empty>
  );
}
