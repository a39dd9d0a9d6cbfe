import { Copy } from "lucide-react";
import { Button } from "./button";
import { copy } from "./copy";

/** A link or a secret to take elsewhere. `what` completes "Copy …". */
export function Copyable({ text, what }: { text: string; what: string }) {
  return (
    <div className="row">
      <code className="whole-text copyable">{text}</code>
      <Button variant="quiet" icon={Copy} tip={`Copy ${what}`} onPress={() => copy(text, what)} />
    </div>
  );
}
