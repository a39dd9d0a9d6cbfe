import type { ReactNode } from "react";
import { Output } from "@/ui/output";

/** Shows someone else's edit before it can be replaced. */
export function ChangedDescription({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="panel stack" role="alert">
      <p className="bad">Someone changed the description while you were editing. It now reads:</p>
      <Output label="Their text" text={text} from="start" />
      {children}
    </div>
  );
}
