import { Bell } from "lucide-react";
import { isDesktop } from "@/parts/desktop";
import { askToNotify, useNotificationPermission } from "@/parts/notifications";
import { Button } from "@/ui/button";

const notifying = {
  granted: "This browser tells you when something needs you and you are in another window.",
  default: "This browser can tell you when something needs you.",
  denied: "Notifications are blocked. Allow them in the browser's settings for this site.",
  unsupported: "This browser offers no notifications here. The tab's title still counts what needs you.",
};

export function Notifications() {
  const permission = useNotificationPermission();
  if (isDesktop) return null;
  return (
    <div className="row">
      <p className="grow muted">{notifying[permission]}</p>
      {permission === "default" && (
        <Button icon={Bell} onPress={askToNotify}>
          Notify me
        </Button>
      )}
    </div>
  );
}
