import type { ReactNode } from "react";
import type { Look } from "@/parts/task-state";

export function Line({ icon: Icon, tone, children }: Look & { children: ReactNode }) {
  return (
    <p className={`card-line small ${tone}`}>
      <Icon />
      <span>{children}</span>
    </p>
  );
}
