import { Link } from "@tanstack/react-router";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";
import { asksTo } from "@/parts/approval";
import { askerIn } from "@/parts/cross-review";
import type { InboxItem } from "@/parts/inbox-items";
import { PlaceBadges } from "@/parts/place-badges";
import { rivalName, useRaceOf } from "@/parts/race";
import { useScale } from "@/ui/appearance";
import { Ago } from "@/ui/time";

interface Props {
  items: InboxItem[];
  index: number;
  scope: string | undefined;
  /** Goes under the list. */
  children: ReactNode;
}

export function InboxList({ items, index, scope, children }: Props) {
  const scroller = useRef<HTMLElement>(null);
  const scale = useScale();
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 58 * scale,
    overscan: 8,
    // The footer stays in sight, over the end of the list.
    scrollPaddingEnd: 130 * scale,
  });
  useEffect(() => {
    if (index >= 0) rows.scrollToIndex(index);
  }, [index, rows]);

  return (
    <section ref={scroller} className="inbox-list" aria-label="Inbox">
      <ul className="plain-list" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map((row) => {
          const item = items[row.index] as InboxItem;
          return (
            <li key={item.key} style={{ top: row.start, height: row.size }}>
              <Row item={item} isOpen={row.index === index} scope={scope} />
            </li>
          );
        })}
      </ul>
      <footer className="stack">{children}</footer>
    </section>
  );
}

function Row({ item, isOpen, scope }: { item: InboxItem; isOpen: boolean; scope: string | undefined }) {
  const { icon: Icon, tone, label } = item.look;
  const run = item.task?.run;
  const { approval } = item;
  let detail = item.reason.replaceAll("`", "");
  if (approval)
    detail = `${item.session?.agent ?? (run && askerIn(run))} ${asksTo(approval)} ${approval.text.slice(0, 200)}`;
  else if (run && item.attention === "review" && !item.task?.handedIn && !run.pullRequest)
    detail = `${label} · +${run.added} −${run.removed}`;
  if (useRaceOf(item.task) && item.task && !approval) detail = `${rivalName(item.task)} · ${detail}`;

  return (
    <Link to="/inbox" search={{ project: scope, item: item.key }} data-open={isOpen || undefined}>
      <Icon className={tone} role="img" aria-label={`${label}:`} />
      <span className="inbox-title truncate">{item.title}</span>
      <span className="row small muted">
        <PlaceBadges host={item.session?.host ?? run?.host} />
        <Ago at={item.since} />
      </span>
      <span className={`inbox-detail small truncate ${approval?.dangerous ? "bad" : "muted"}`}>{detail}</span>
    </Link>
  );
}
