import { type ISearchResultChangeEvent, SearchAddon } from "@xterm/addon-search";
import type { Terminal } from "@xterm/xterm";
import { ArrowDown, ArrowUp, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Button } from "@/ui/button";
import { Input } from "@/ui/field";
import { count } from "@/ui/format";
import { matchColors, type Scheme } from "./theme";

interface Props {
  terminal: Terminal;
  scheme: Scheme;
  onClose: () => void;
}

/** The lines of history that the daemon sends when a terminal opens. */
const openingHistory = 500;

export function FindBar({ terminal, scheme, onClose }: Props) {
  const search = useRef<SearchAddon>(null);
  const [text, setText] = useState("");
  const [results, setResults] = useState<ISearchResultChangeEvent>();
  const loaded = terminal.buffer.active.length;
  const decorations = matchColors(scheme);

  useEffect(() => {
    const addon = new SearchAddon();
    terminal.loadAddon(addon);
    addon.onDidChangeResults(setResults);
    search.current = addon;
    return () => addon.dispose();
  }, [terminal]);

  // The newest output is at the bottom, so a search goes up.
  const earlier = () => search.current?.findPrevious(text, { decorations });
  const later = () => search.current?.findNext(text, { decorations });
  function close() {
    onClose();
    terminal.focus();
  }

  return (
    <search className="terminal-find panel row wrap">
      <Input
        autoFocus
        aria-label="Find in the terminal"
        placeholder="Find"
        value={text}
        onChange={(typed) => {
          setText(typed);
          search.current?.findPrevious(typed, { decorations, incremental: true });
        }}
        onKeyDown={(event) => {
          const action = { Escape: close, Enter: event.shiftKey ? later : earlier }[event.key];
          if (!action) return;
          event.preventDefault();
          action();
        }}
      />
      <span className="small muted" role="status">
        {text && results && describe(results)}
      </span>
      <Button variant="quiet" icon={ArrowUp} tip="Earlier match" keys="Enter" onPress={earlier} />
      <Button variant="quiet" icon={ArrowDown} tip="Later match" keys="Shift+Enter" onPress={later} />
      <Button variant="quiet" icon={X} tip="Stop finding" keys="Esc" onPress={close} />
      {text && results?.resultCount === 0 && loaded >= openingHistory && (
        <p className="small muted">Only the last {count(loaded, "line")} are loaded here.</p>
      )}
    </search>
  );
}

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return "No matches";
  return resultIndex < 0 ? `${resultCount}+ matches` : `${resultIndex + 1} of ${resultCount}`;
}
