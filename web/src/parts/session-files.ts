import { useMutation } from "@tanstack/react-query";
import { type ClipboardEvent, type DragEvent, useState } from "react";
import { upload } from "@/api/client";
import { pastedFiles } from "@/ui/pasted-files";
import { toastError } from "@/ui/toast";

/** Puts a file where a session can read it. Returns its path, quoted for a shell. */
export async function giveFile(session: string, file: File): Promise<string> {
  const { path } = await upload<{ path: string }>(`/api/sessions/${session}/files`, file);
  return `'${path.replaceAll("'", "'\\''")}'`;
}

/** Gives files to a session, and hands over each one's path. */
export function useSessionFiles(session: string, onPath: (path: string) => void) {
  return useMutation({
    async mutationFn(files: File[]) {
      for (const file of files) {
        await giveFile(session, file).then(onPath, toastError);
      }
    },
  });
}

/** The attributes of an element that takes dropped and pasted files, before any field inside it does. */
export function useFileTarget(onFiles: ((files: File[]) => void) | undefined) {
  const [isOver, setOver] = useState(false);
  function take(event: DragEvent | ClipboardEvent, files: File[]) {
    setOver(false);
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    onFiles?.(files);
  }
  if (!onFiles) return {};
  return {
    "data-file-over": isOver || undefined,
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDropCapture: (event: DragEvent) => take(event, [...event.dataTransfer.files]),
    onPasteCapture: (event: ClipboardEvent) => take(event, pastedFiles(event.clipboardData)),
  };
}
