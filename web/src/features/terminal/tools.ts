import type { Terminal } from "@xterm/xterm";
import { Accessibility, ClipboardPaste, Copy, Download, Moon } from "lucide-react";
import { useEffect } from "react";
import { api, ok } from "@/api/client";
import { useMay } from "@/api/may";
import { changeSettings } from "@/parts/settings-calls";
import { useAppearance, useColorScheme } from "@/ui/appearance";
import { copy } from "@/ui/copy";
import type { MenuEntry } from "@/ui/menu";
import { useStored } from "@/ui/stored";
import { toastError } from "@/ui/toast";

/** The terminal's menu, and the preferences that it sets. */
export function useTools(terminal: Terminal | undefined, session: string, isLive: boolean): MenuEntry[] {
  const [screenReaderMode, setScreenReaderMode] = useStored("terminal-screen-reader", false);
  const isAlwaysDark = useAppearance().terminal_theme.endsWith("dark");
  const pageScheme = useColorScheme();
  const may = useMay();

  useEffect(() => {
    if (terminal) terminal.options = { screenReaderMode };
  }, [terminal, screenReaderMode]);

  const paste = async () => terminal?.paste(await navigator.clipboard.readText());
  const tools: (MenuEntry | false)[] = [
    { title: "Copy the selection, or all", icon: Copy, run: () => terminal && copyText(terminal) },
    isLive && { title: "Paste", icon: ClipboardPaste, run: () => paste().catch(toastError) },
    { title: "Download the output", icon: Download, run: () => saveOutput(session).catch(toastError) },
    may("admin") &&
      pageScheme === "light" && {
        title: isAlwaysDark ? "Let terminals follow the theme" : "Keep terminals dark",
        icon: Moon,
        run: () =>
          changeSettings({ "appearance.terminal_theme": isAlwaysDark ? null : "dark" }).catch(toastError),
      },
    {
      title: `Turn screen reader mode ${screenReaderMode ? "off" : "on"}`,
      icon: Accessibility,
      run: () => setScreenReaderMode(!screenReaderMode),
    },
  ];
  return tools.filter((tool) => !!tool);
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
