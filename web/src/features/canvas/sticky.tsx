import { useMutation, useQuery } from "@tanstack/react-query";
import { type NodeProps, NodeResizer } from "@xyflow/react";
import { Pencil, StickyNote, X } from "lucide-react";
import { memo, useEffect, useEffectEvent, useRef } from "react";
import { flushSync } from "react-dom";
import { useMay } from "@/api/may";
import type { Schemas } from "@/api/types";
import { Markdown, MarkdownProject } from "@/parts/markdown";
import { useScope } from "@/parts/scope";
import { takeHeldKeys, textOf } from "@/parts/type-ahead";
import { Button } from "@/ui/button";
import { isComposing } from "@/ui/composition";
import { ErrorText } from "@/ui/error-text";
import { readStored, useStored } from "@/ui/stored";
import { focusThing, stopTyping, useAttention } from "./attention";
import { canvasOf, writeSticky } from "./calls";
import { close } from "./closing";
import { leastSizes, nameOf } from "./things";

export function StickyNode({ id }: NodeProps) {
  const may = useMay();
  const { data: sticky } = useQuery({
    ...canvasOf(useScope()),
    enabled: false,
    select: ({ stickies }) => stickies.find((it) => it.id === nameOf(id)),
  });
  return (
    <>
      {sticky && <Sticky thing={id} sticky={sticky} />}
      <NodeResizer
        isVisible={may("tasks:control")}
        minWidth={leastSizes.sticky.width}
        minHeight={leastSizes.sticky.height}
        maxWidth={4000}
        maxHeight={4000}
      />
    </>
  );
}

type Draft = { text: string; previous: string };

const Sticky = memo(function Sticky({ thing, sticky }: { thing: string; sticky: Schemas["Sticky"] }) {
  const [draft, setDraft] = useStored<Draft | undefined>(`draft:${thing}`, undefined);
  const mayEdit = useMay()("tasks:control");
  const isTyping = useAttention(({ typing }) => typing === thing) && mayEdit;
  const isCurrent = useAttention(({ current }) => current === thing);
  const area = useRef<HTMLTextAreaElement>(null);
  const save = useMutation({
    async mutationFn(saved: Draft) {
      await writeSticky({ ...sticky, text: saved.text }, saved.previous);
      setDraft((now) => (now?.text === saved.text ? undefined : now && { ...now, previous: saved.text }));
    },
  });
  const wasChanged = !!draft && !save.isPending && ![draft.previous, draft.text].includes(sticky.text);
  const submit = () => draft && !wasChanged && !save.isPending && save.mutate(draft);
  // A draft that a reload has left is saved now. So is one whose note another window removes, which undoes that.
  const saveDraft = useEffectEvent(() => void (readStored(`draft:${thing}`) && submit()));
  useEffect(() => {
    saveDraft();
    return () => saveDraft();
  }, []);
  const begin = useEffectEvent(() => {
    const typed = textOf(takeHeldKeys());
    if (typed) flushSync(() => setDraft({ text: sticky.text + typed, previous: sticky.text }));
    area.current?.focus({ preventScroll: true });
    area.current?.setSelectionRange(area.current.value.length, area.current.value.length);
  });
  useEffect(() => {
    if (isTyping && document.activeElement !== area.current) queueMicrotask(() => begin());
  }, [isTyping]);
  const edit = () => useAttention.setState({ typing: thing });

  return (
    <article className="canvas-sticky" aria-label="Note">
      <header className="canvas-grip row muted">
        <StickyNote />
        <span id={`title-${encodeURIComponent(thing)}`} className="grow small">
          Note
        </span>
        {mayEdit && (
          <span className="canvas-buttons row nodrag">
            <Button variant="quiet" icon={Pencil} tip="Edit the note" onPress={edit} />
            <Button variant="quiet" icon={X} tip="Close the note" onPress={() => close([thing])} />
          </span>
        )}
      </header>
      {isTyping || draft ? (
        <textarea
          ref={area}
          className="nodrag nowheel nokey"
          aria-label="The note, in Markdown"
          placeholder="Write in Markdown"
          value={draft?.text ?? sticky.text}
          onChange={({ target }) =>
            setDraft({ text: target.value, previous: draft?.previous ?? sticky.text })
          }
          onFocus={edit}
          onBlur={() => {
            submit();
            if (document.activeElement !== area.current) stopTyping(thing);
          }}
          onKeyDown={(event) => {
            const ends =
              event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
            if (!ends || isComposing(event.nativeEvent)) return;
            event.preventDefault();
            focusThing(thing);
          }}
        />
      ) : (
        // biome-ignore lint/a11y/noStaticElementInteractions: its button edits too
        <div
          className={`canvas-grip canvas-writing ${isCurrent ? "nowheel" : ""}`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
          tabIndex={0}
          onDoubleClick={edit}
        >
          <MarkdownProject value={sticky.project ?? undefined}>
            {sticky.text ? <Markdown text={sticky.text} /> : <p className="muted">Double-click to write.</p>}
          </MarkdownProject>
        </div>
      )}
      {wasChanged ? (
        <footer className="row wrap small nodrag">
          <p className="bad" role="alert">
            Another window has changed this note.
          </p>
          <Button
            onPress={() =>
              save.mutate(
                { text: `${sticky.text}\n\n---\n\n${draft.text}`, previous: sticky.text },
                { onSuccess: () => setDraft(undefined) },
              )
            }
          >
            Keep both
          </Button>
          <Button onPress={() => setDraft(undefined)}>Drop mine</Button>
        </footer>
      ) : (
        save.error &&
        draft && (
          <footer className="small nodrag">
            <ErrorText error={save.error} />
            <Button onPress={submit}>Save again</Button>
          </footer>
        )
      )}
    </article>
  );
});
