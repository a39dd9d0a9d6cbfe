import type { ReactNode } from "react";
import { Output } from "@/ui/output";

interface Props {
  what?: string;
  text: string;
  children?: ReactNode;
}

/** Shows someone else's edit before it can be replaced. */
export function ChangedDescription({ what = "description", text, children }: Props) {
  return (
    <div className="panel stack" role="alert">
      <p className="bad">Someone changed the {what} while you were editing. It now reads:</p>
      <Output label="Their text" text={text} from="start" />
      {children}
    </div>
  );
}
