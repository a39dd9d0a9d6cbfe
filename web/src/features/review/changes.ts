import { onDemand } from "@/ui/on-demand";

/** The Changes tab. It scrolls with whatever it is in. */
export const Changes = onDemand(() => import("./changes-view"));
