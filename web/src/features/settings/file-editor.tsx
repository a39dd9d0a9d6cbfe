import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { create } from "zustand";
import { api, ok } from "@/api/client";
import { queryClient, settingsQuery } from "@/api/queries";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { verbatim } from "@/ui/field";
import { Output } from "@/ui/output";
import { shortcuts } from "@/ui/shortcuts";
import { toast } from "@/ui/toast";

const queryKey = [settingsQuery, "file"];

// The file may hold keys, so its draft lasts only as long as the page.
const useDraft = create<{ text: string; previous: string } | undefined>(() => undefined);
addEventListener("beforeunload", (event) => useDraft.getState() && event.preventDefault());

export function FileEditor() {
  const { data: file, error } = useQuery({
    queryKey,
    queryFn: () => ok(api.GET("/api/settings/file")),
    gcTime: 0,
  });
  const draft = useDraft();
  const area = useRef<HTMLTextAreaElement>(null);
  const save = useMutation({
    async mutationFn(body: { text: string; previous: string }) {
      // A text area has only line feeds.
      const text = body.previous.includes("\r\n") ? body.text.replace(/\r?\n/g, "\r\n") : body.text;
      const saved = await ok(api.PUT("/api/settings/file", { body: { ...body, text } }));
      queryClient.setQueryData(queryKey, saved);
      useDraft.setState(
        (now) => (now?.text === body.text ? undefined : now && { ...now, previous: saved.text }),
        true,
      );
      toast("Saved the file.");
    },
  });
  const line = Number(/, line (\d+):/.exec(save.error?.message ?? "")?.[1]);
  useEffect(() => {
    if (save.error && line && area.current) selectLine(area.current, line);
  }, [save.error, line]);
  if (!file) return <ErrorText error={error} />;

  const wasChanged = !!draft && draft.previous !== file.text && !save.isPending;
  const submit = () => draft && !save.isPending && save.mutate({ ...draft, previous: file.text });
  return (
    <section className="stack" aria-label="The file">
      <p className="sentence muted">
        <code>{file.path}</code> is checked before it is saved.
      </p>
      <textarea
        ref={area}
        className="input mono settings-file"
        aria-label="config.toml"
        wrap="off"
        {...verbatim}
        value={draft?.text ?? file.text}
        onChange={({ target }) =>
          useDraft.setState({ text: target.value, previous: draft?.previous ?? file.text }, true)
        }
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          key === "Enter" && (ctrlKey || metaKey) && !wasChanged && submit()
        }
      />
      <ErrorText error={save.error} />
      {wasChanged && (
        <>
          <p className="bad" role="alert">
            The file has changed since you began. This is what it has now:
          </p>
          <Output label="The file as it is now" from="start" text={file.text} />
        </>
      )}
      <div className="row">
        <Button
          variant={wasChanged ? "danger" : draft ? "primary" : "plain"}
          keys={wasChanged ? undefined : shortcuts.Writing.save.keys}
          isDisabled={!draft}
          isPending={save.isPending}
          onPress={submit}
        >
          {wasChanged ? "Replace it with mine" : "Check and save"}
        </Button>
        {draft && (
          <Button
            variant="quiet"
            onPress={() => {
              useDraft.setState(undefined, true);
              save.reset();
            }}
          >
            Undo my changes
          </Button>
        )}
      </div>
    </section>
  );
}

function selectLine(area: HTMLTextAreaElement, number: number) {
  const lines = area.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((length, line) => length + line.length + 1, 0);
  area.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * number) / lines.length - area.clientHeight / 2;
  area.focus();
}
