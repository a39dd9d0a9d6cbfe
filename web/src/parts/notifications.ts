import { create } from "zustand";
import { isDesktop } from "./desktop";

/** Browsers offer notifications only on localhost and over HTTPS. The desktop app raises its own. */
export const useNotificationPermission = create<NotificationPermission | "unsupported">(() =>
  "Notification" in window && !isDesktop ? Notification.permission : "unsupported",
);

export async function askToNotify() {
  useNotificationPermission.setState(await Notification.requestPermission(), true);
}
