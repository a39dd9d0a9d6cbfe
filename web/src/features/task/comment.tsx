import type { Schemas } from "@/api/types";
import { Markdown } from "@/parts/markdown";
import { Ago } from "@/ui/time";

export function Comment({ author, timestamp, text }: Schemas["Comment"]) {
  return (
    <article className="comment">
      <p className="small muted">
        {author} · <Ago at={timestamp} />
      </p>
      <Markdown text={text} />
    </article>
  );
}
