import { type ComponentProps, useImperativeHandle, useLayoutEffect, useRef } from "react";
import { isComposing } from "./composition";
import { Field } from "./field";
import { pastedFiles } from "./pasted-files";

export interface TextAreaProps extends Omit<ComponentProps<"textarea">, "onChange" | "onSubmit"> {
  value: string;
  onChange: (value: string) => void;
  /** Called on Enter. Shift+Enter adds a line. */
  onSubmit?: () => void;
  /** For long text: Enter adds a line, and only Ctrl+Enter submits. */
  long?: boolean;
  /** Called with files that are pasted or dropped. */
  onFiles?: (files: File[]) => void;
}

/** A text area that grows with its text. */
export function TextArea(props: TextAreaProps) {
  const { value, onChange, onSubmit, onKeyDown, long, onFiles, className = "", ref, ...rest } = props;
  const area = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => area.current as HTMLTextAreaElement);

  useLayoutEffect(() => {
    const element = area.current;
    if (!element) return;
    element.style.height = "";
    if (value)
      element.style.height = `${element.scrollHeight + element.offsetHeight - element.clientHeight}px`;
  }, [value]);

  function takeFiles(event: { preventDefault(): void }, files: File[]) {
    if (!onFiles || files.length === 0) return;
    event.preventDefault();
    onFiles(files);
  }

  return (
    <textarea
      ref={area}
      className={`input ${className}`}
      rows={1}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (isComposing(event.nativeEvent)) return;
        onKeyDown?.(event);
        if (event.defaultPrevented || event.key !== "Enter" || event.shiftKey || !onSubmit) return;
        if (long && !event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        onSubmit();
      }}
      onPaste={(event) => takeFiles(event, pastedFiles(event.clipboardData))}
      onDrop={(event) => takeFiles(event, [...event.dataTransfer.files])}
      {...rest}
    />
  );
}

export function TextAreaField({ label, hint, ...rest }: TextAreaProps & { label: string; hint?: string }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <TextArea {...control} {...rest} />}
    </Field>
  );
}
