import { useMutation } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { FileTrigger } from "react-aria-components";
import { upload } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { TextArea, type TextAreaProps } from "@/ui/text-area";

/** Keeps files in the vault, one after another. Those that fit are kept even if another is refused. */
export function useAttach(onAttached: (attachment: Schemas["Attachment"]) => void) {
  const latest = useRef(onAttached);
  useLayoutEffect(() => {
    latest.current = onAttached;
  });
  return useMutation({
    mutationKey: ["attach"],
    async mutationFn(files: File[]) {
      const errors: unknown[] = [];
      for (const file of files) {
        await upload<Schemas["Attachment"]>("/api/attachments", file).then(
          (attachment) => latest.current(attachment),
          (error) => errors.push(error),
        );
      }
      if (errors.length > 0) throw errors[0];
    },
  });
}

export function AttachButton({ attach }: { attach: ReturnType<typeof useAttach> }) {
  return (
    <FileTrigger allowsMultiple onSelect={(files) => files && attach.mutate([...files])}>
      <Button
        variant="quiet"
        icon={Paperclip}
        tip="Attach files, up to 25 MiB each"
        isPending={attach.isPending}
      />
    </FileTrigger>
  );
}

interface EditorProps extends Omit<TextAreaProps, "onChange" | "children"> {
  /** Takes an update, so that typing during an upload is not overwritten. */
  onChange: (update: (text: string) => string) => void;
  /** Goes between the text and the buttons. */
  below?: ReactNode;
  /** The buttons under it, which should wait while a file is uploading. */
  buttons?: (isUploading: boolean) => ReactNode;
}

/** A text area for Markdown that takes pasted, dropped and picked files. */
export function MarkdownEditor({ onChange, onSubmit, below, buttons, ...rest }: EditorProps) {
  const attach = useAttach(({ markdown }) =>
    onChange((text) => `${text}${text && !text.endsWith("\n") ? "\n" : ""}${markdown}\n`),
  );
  return (
    <div className="editor">
      <TextArea
        {...rest}
        onChange={(text) => onChange(() => text)}
        onFiles={attach.mutate}
        onSubmit={() => !attach.isPending && onSubmit?.()}
      />
      {below}
      <ErrorText error={attach.error} />
      <div className="row wrap">
        <AttachButton attach={attach} />
        <span className="grow small muted truncate" role="status">
          {attach.isPending ? (
            "Uploading…"
          ) : (
            <span className="wide-only">Markdown. Paste or drop files.</span>
          )}
        </span>
        {buttons?.(attach.isPending)}
      </div>
    </div>
  );
}
