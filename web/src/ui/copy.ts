import { toast, toastError } from "./toast";

/** Puts text on the clipboard and says so. `what` completes "Copied …". */
export async function copy(text: string, what: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    toastError(`The browser would not let this page copy ${what}.`);
  }
}
