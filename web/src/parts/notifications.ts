import { create } from "zustand";

/** Browsers offer notifications only on localhost and over HTTPS. */
export const useNotificationPermission = create<NotificationPermission | "unsupported">(() =>
  "Notification" in window ? Notification.permission : "unsupported",
);

export async function askToNotify() {
  useNotificationPermission.setState(await Notification.requestPermission(), true);
}
