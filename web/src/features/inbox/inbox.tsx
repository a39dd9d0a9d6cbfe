import "./inbox.css";
import { useNavigate, useRouter } from "@tanstack/react-router";
import { ArrowLeft, Bell, CheckCheck, Inbox as InboxIcon } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useMay } from "@/api/may";
import { type InboxItem, useInboxItems } from "@/parts/inbox-items";
import { askToNotify, useNotificationPermission } from "@/parts/notifications";
import { taskPage, useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { Keys } from "@/ui/keys";
import { useIsNarrow } from "@/ui/narrow";
import { shortcuts } from "@/ui/shortcuts";
import { useApprovalsIn } from "./approve-all";
import { InboxList } from "./list";
import { StaleLink } from "./stale-link";

interface Props {
  /** The key of the open item. */
  chosen: string | undefined;
  onApproveAll: () => void;
  renderItem: (item: InboxItem) => ReactNode;
}

/** The items that have been open since the page loaded. One that goes was dealt with here; any other is a stale link. */
const seen = new Set<string>();

export function Inbox({ chosen, onApproveAll, renderItem }: Props) {
  const navigate = useNavigate();
  const router = useRouter();
  const scope = useScope();
  const items = useInboxItems(scope);
  const requests = useApprovalsIn(scope).length;
  const offersAll = useMay()("approvals:answer") && requests > 1;
  const { approveAll } = shortcuts.Inbox;
  const isNarrow = useIsNarrow();
  const choose = (item: string | undefined) =>
    navigate({
      to: "/inbox",
      search: ({ dialog }: { dialog?: string }) => ({ project: scope, item, dialog }),
      replace: true,
    });

  // When an item is dealt with, the one that takes its place opens. A phone goes back to the list.
  const lastIndex = useRef(0);
  const found = items.findIndex(({ key }) => key === chosen);
  const isStale = !!chosen && found < 0 && !seen.has(chosen);
  const index = found >= 0 || isNarrow || isStale ? found : Math.min(lastIndex.current, items.length - 1);
  const item = items[index];
  // The choice goes into the URL, so that a new arrival cannot slip under the next key press.
  useEffect(() => {
    lastIndex.current = Math.max(index, 0);
    if (item) seen.add(item.key);
    const isLeaving = router.latestLocation.pathname !== "/inbox";
    if (item?.key !== chosen && !isLeaving && !isStale) void choose(item?.key);
  });

  const step = (by: number) => () => items[index + by] && choose(items[index + by]?.key);
  function open() {
    if (item?.task) void navigate(taskPage(item.task, scope));
    else if (item?.account) void navigate({ to: "/accounts", search: { project: scope } });
    else if (item?.flow)
      void navigate({ to: "/flows/$name", params: { name: item.flow.name }, search: { project: scope } });
    else if (item)
      void navigate({ to: "/sessions/$id", params: { id: item.session.id }, search: { project: scope } });
  }
  useCommands([
    { ...shortcuts.Inbox.next, unlisted: true, repeats: true, run: step(1) },
    { ...shortcuts.Inbox.previous, unlisted: true, repeats: true, run: step(-1) },
    item && { ...shortcuts.Inbox.open, run: open },
    offersAll && { ...approveAll, icon: CheckCheck, run: onApproveAll },
  ]);

  if (isStale) return <StaleLink item={chosen} onLeave={() => choose(undefined)} />;
  if (items.length === 0) {
    return (
      <Empty
        icon={InboxIcon}
        title="Nothing needs you"
        text="Approvals, questions, failures and finished work arrive here. To set an agent going, add a task on the board."
      >
        <NotifyButton />
      </Empty>
    );
  }
  return (
    <div className="inbox">
      {!(isNarrow && item) && (
        <InboxList items={items} index={index} scope={scope}>
          {offersAll && (
            <Button icon={CheckCheck} keys={approveAll.keys} onPress={onApproveAll}>
              {approveAll.title}
            </Button>
          )}
          <p className="small muted wide-only">
            <Keys keys={shortcuts.Inbox.next.keys} /> <Keys keys={shortcuts.Inbox.previous.keys} /> to move ·{" "}
            <Keys keys={shortcuts.Inbox.open.keys} /> to open
          </p>
          <NotifyButton />
        </InboxList>
      )}
      {item && (
        <div key={item.key} className="inbox-item">
          <Button
            className="inbox-back narrow-only"
            variant="quiet"
            icon={ArrowLeft}
            onPress={() => choose(undefined)}
          >
            Back to the inbox
          </Button>
          {renderItem(item)}
        </div>
      )}
    </div>
  );
}

function NotifyButton() {
  if (useNotificationPermission() !== "default") return null;
  return (
    <Button icon={Bell} onPress={askToNotify}>
      Notify me
    </Button>
  );
}
