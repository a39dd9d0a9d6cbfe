import { CircleArrowUp, X } from "lucide-react";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import { Button } from "@/ui/button";
import { useStored } from "@/ui/stored";
import { Offer } from "./offer";

/** Each version is announced until it is put away once. Settings still has it then. */
export function UpdateBanner() {
  const newer = useLive((state) => state.updates?.newer);
  const [seen, setSeen] = useStored("update-seen", "");
  const may = useMay();
  if (!newer || newer.version === seen || !may("admin")) return null;
  return (
    <div className="banner update-banner">
      <CircleArrowUp />
      <Offer release={newer} />
      <Button variant="quiet" icon={X} aria-label="Not now" onPress={() => setSeen(newer.version)} />
    </div>
  );
}
