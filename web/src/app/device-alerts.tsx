import { useNavigate } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import { useLive } from "@/api/live";
import { toast } from "@/ui/toast";

/** Tells of each device that is paired. Only a screen that could revoke it hears of it. */
export function DeviceAlerts() {
  const navigate = useNavigate();
  const devices = useLive(({ phone }) => phone?.devices);
  const known = useRef(devices);
  useEffect(() => {
    for (const { name, kind, address } of devices ?? []) {
      if (!known.current || known.current.some((it) => it.name === name)) continue;
      toast(`A new device has been paired: ${kind} at ${address}.`, {
        title: "Show",
        run: () => navigate({ to: "/settings/phone" }),
      });
    }
    known.current = devices;
  }, [devices, navigate]);
  return null;
}
