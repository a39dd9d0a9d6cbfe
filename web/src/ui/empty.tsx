import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  text: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: Props) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p className="muted sentence">{text}</p>
      {children}
    </div>
  );
}
