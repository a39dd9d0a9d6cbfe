import type { Session } from "@/api/types";
import { leaveReply } from "@/parts/reply-drafts";
import { giveFile } from "@/parts/session-files";
import { toastError } from "@/ui/toast";
import { send } from "./calls";

/**
 * Files need a session to go to, so a prompt that has some is the first message instead. One that is empty or
 * lacks a file waits in the reply box. Returns whether it was sent.
 */
export async function sendWithFiles(session: Session, prompt: string, files: File[]): Promise<boolean> {
  let text = prompt.trim();
  try {
    for (const file of files) text = `${text} ${await giveFile(session.id, file)}`.trim();
    if (prompt.trim()) {
      await send(session, text);
      return true;
    }
  } catch (error) {
    toastError(error);
  }
  leaveReply(session.id, text);
  return false;
}
