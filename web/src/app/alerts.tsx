import { useNavigate } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import { useLive } from "@/api/live";
import { listenToDesktop } from "@/parts/desktop";
import { type InboxItem, useInboxItems } from "@/parts/inbox-items";
import { useNotificationPermission } from "@/parts/notifications";
import { toast, toastNews } from "@/ui/toast";

// An account's reason changes with each try, which is no news.
const occasion = ({ key, attention, reason, account, since }: InboxItem) =>
  `${key} ${attention} ${account ? since : attention === "review" ? "" : reason}`;

const mishaps: Partial<Record<InboxItem["attention"], string>> = {
  failed: "failed",
  stalled: "may have stalled",
};

/** Counts the inbox in the tab's title, and tells of each arrival. */
export function Alerts() {
  const navigate = useNavigate();
  const items = useInboxItems();
  const permission = useNotificationPermission();
  // What was waiting when the page opened is no news.
  const known = useRef(new Set(items.map(occasion)));
  const shown = useRef(new Map<string, Notification>());

  useEffect(
    () =>
      listenToDesktop(({ open, say }) => {
        if (open) void navigate({ href: open });
        if (say) toastNews(say);
      }),
    [navigate],
  );

  const name = useLive(({ computerName }) => (computerName ? `agentboard · ${computerName}` : "agentboard"));
  useEffect(() => {
    document.title = items.length > 0 ? `(${items.length}) ${name}` : name;
  }, [items.length, name]);

  useEffect(() => {
    for (const [key, notification] of shown.current) {
      if (items.some((item) => item.key === key)) continue;
      notification.close();
      shown.current.delete(key);
    }
    for (const item of items.filter((item) => !known.current.has(occasion(item)))) {
      const open = () => navigate({ to: "/inbox", search: { item: item.key } });
      const isInSight =
        location.pathname === "/inbox" ||
        location.pathname.endsWith(`/${item.task?.id ?? item.flow?.name ?? item.key}`);
      const mishap = mishaps[item.attention];
      if (mishap && !isInSight)
        toast(`${item.task?.id ?? item.title} ${mishap}.`, { title: "Open", run: open });
      const notification = permission === "granted" && !document.hasFocus() && notify(item, open);
      if (notification) shown.current.set(item.key, notification);
    }
    known.current = new Set(items.map(occasion));
  }, [items, permission, navigate]);
  return null;
}

function notify({ key, look, title, reason }: InboxItem, open: () => void): Notification | undefined {
  try {
    // The tag makes one notification of those that several tabs raise.
    const notification = new Notification(`${look.label}: ${title}`, {
      body: reason,
      tag: key,
    });
    notification.onclick = () => {
      window.focus();
      open();
    };
    return notification;
  } catch {
    // Android lets only a service worker notify.
    return undefined;
  }
}
