import type { Attention } from "@/api/types";

/** What holds an agent up comes first. */
export const urgency: Attention[] = ["approval", "question", "plan", "stalled", "failed", "review"];
