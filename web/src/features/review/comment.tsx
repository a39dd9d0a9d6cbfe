import { Trash2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { type Draft, isWritten } from "@/parts/review-drafts";
import { Button } from "@/ui/button";
import { TextArea } from "@/ui/text-area";
import { toast } from "@/ui/toast";
import type { Line } from "./patch";
import type { Comments } from "./use-comments";

interface Props {
  draft: Draft;
  comments: Comments;
  /** The line that it is under, if that is on show. */
  line?: Line;
  /** In the split view, which half it goes under. */
  half?: Draft["side"];
  /** Why it is not under its line. */
  apart?: string;
}

export function Comment(props: Props) {
  return props.comments.isSent(props.draft) ? <SentComment {...props} /> : <DraftComment {...props} />;
}

function placeOf({ side }: Draft, number: number): string {
  return `${side === "old" ? "old " : ""}line ${number}`;
}

function Quote({ draft, apart }: Pick<Props, "draft" | "apart">) {
  return (
    <figure className="line-comment-quote">
      <figcaption className="small muted">
        {draft.path}, {placeOf(draft, draft.line)}. {apart}
      </figcaption>
      <code className="truncate">{draft.code}</code>
    </figure>
  );
}

function SentComment({ draft, line, half, apart }: Props) {
  const place = placeOf(draft, line?.[draft.side] ?? draft.line);
  return (
    <div className="line-comment sent" role="note" aria-label={`Sent comment on ${place}`} data-half={half}>
      {!line && <Quote draft={draft} apart={apart} />}
      <p>{draft.text}</p>
      <p className="small muted">Sent to the agent</p>
    </div>
  );
}

function DraftComment({ draft, comments, line, half, apart }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const number = line?.[draft.side] ?? draft.line;
  const place = placeOf(draft, number);

  useEffect(() => {
    // Pressing the line's new number then opens this comment, not a second one.
    if (comments.canAdd && draft.side === "new" && number !== draft.line)
      comments.change(draft, { line: number, version: undefined });
    if (comments.wantsFocus !== draft.id) return;
    box.current?.focus();
    box.current?.scrollIntoView({ block: "nearest" });
    comments.tookFocus();
  });

  function backToLine() {
    const gutter = `[data-side="${draft.side}"][data-line="${number}"]`;
    const button = box.current?.closest("section")?.querySelector<HTMLElement>(gutter);
    if (button) button.focus();
    else box.current?.blur();
  }

  function finish() {
    backToLine();
    if (!isWritten(draft)) comments.remove(draft);
  }

  function remove() {
    backToLine();
    comments.remove(draft);
    if (isWritten(draft))
      toast("Deleted the comment.", { title: "Undo", run: () => comments.restore(draft) });
  }

  return (
    <div className="line-comment" data-half={half}>
      {!line && <Quote draft={draft} apart={apart} />}
      <TextArea
        ref={box}
        aria-label={`Your comment on ${place}`}
        placeholder="What should change here?"
        enterKeyHint="done"
        value={draft.text}
        onChange={(text) => comments.change(draft, { text })}
        onSubmit={finish}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          event.preventDefault();
          finish();
        }}
      />
      <div className="row">
        <span className="grow small muted">
          Draft · {comments.canAdd ? "goes to the agent with your review" : "not sent"}
        </span>
        <Button variant="quiet" icon={Trash2} tip="Delete the comment" onPress={remove} />
      </div>
    </div>
  );
}
