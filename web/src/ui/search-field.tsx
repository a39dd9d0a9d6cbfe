import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useCommands } from "./commands";
import { Input } from "./field";
import { titleWithKeys } from "./keys";

interface Props {
  shortcut: { title: string; keys: string };
  /** The shortcut's title stands in for both. */
  label?: string;
  placeholder?: string;
  autoFocus?: boolean;
  value: string;
  onChange: (text: string) => void;
}

/** A screen's search, which its shortcut leads to. */
export function SearchField({ shortcut, label, placeholder, autoFocus, value, onChange }: Props) {
  const field = useRef<HTMLInputElement>(null);
  // A value from the URL follows a moment behind the keys, so the field has the text itself.
  const [text, setText] = useState(value);
  useEffect(() => {
    if (document.activeElement !== field.current) setText(value);
  }, [value]);
  useCommands([{ ...shortcut, icon: Search, run: () => field.current?.focus() }]);
  return (
    <Input
      ref={field}
      type="search"
      autoFocus={autoFocus}
      aria-label={label ?? shortcut.title}
      placeholder={placeholder ?? shortcut.title}
      title={titleWithKeys(shortcut)}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(typed);
      }}
    />
  );
}
