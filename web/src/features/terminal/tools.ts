import type { Terminal } from "@xterm/xterm";
import { Accessibility, ClipboardPaste, Copy, Download, Moon } from "lucide-react";
import { useEffect } from "react";
import { api, ok } from "@/api/client";
import { copy } from "@/ui/copy";
import type { MenuEntry } from "@/ui/menu";
import { useStored } from "@/ui/stored";
import { useColorScheme } from "@/ui/theme";
import { toastError } from "@/ui/toast";
import { terminalTheme } from "./theme";

/** The terminal's menu, and the preferences that it sets. */
export function useTools(terminal: Terminal | undefined, session: string, isLive: boolean) {
  const [screenReaderMode, setScreenReaderMode] = useStored("terminal-screen-reader", false);
  // Programs are told that the background is dark, and some look best that way.
  const [isAlwaysDark, setAlwaysDark] = useStored("terminal-dark", false);
  const pageScheme = useColorScheme();
  const scheme = isAlwaysDark ? "dark" : pageScheme;

  useEffect(() => {
    if (terminal) terminal.options = { theme: terminalTheme(scheme), screenReaderMode };
  }, [terminal, scheme, screenReaderMode]);

  const paste = async () => terminal?.paste(await navigator.clipboard.readText());
  const tools: (MenuEntry | false)[] = [
    { title: "Copy the selection, or all", icon: Copy, run: () => terminal && copyText(terminal) },
    isLive && { title: "Paste", icon: ClipboardPaste, run: () => paste().catch(toastError) },
    { title: "Download the output", icon: Download, run: () => saveOutput(session).catch(toastError) },
    pageScheme === "light" && {
      title: isAlwaysDark ? "Let terminals follow the theme" : "Keep terminals dark",
      icon: Moon,
      run: () => setAlwaysDark(!isAlwaysDark),
    },
    {
      title: `Turn screen reader mode ${screenReaderMode ? "off" : "on"}`,
      icon: Accessibility,
      run: () => setScreenReaderMode(!screenReaderMode),
    },
  ];
  return { scheme, tools: tools.filter((tool) => !!tool) } as const;
}

function copyText(terminal: Terminal) {
  if (terminal.hasSelection()) return copy(terminal.getSelection(), "the selection");
  terminal.selectAll();
  const text = terminal.getSelection().trimEnd();
  terminal.clearSelection();
  return copy(text, "the terminal's text");
}

/** The log reaches further back than the history that a viewer is sent. */
async function saveOutput(id: string) {
  const params = { path: { id }, query: { lines: 100_000 } };
  const { text } = await ok(api.GET("/api/sessions/{id}/output", { params }));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = `${id}.txt`;
  link.click();
  URL.revokeObjectURL(link.href);
}
