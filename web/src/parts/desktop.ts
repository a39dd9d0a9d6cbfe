// The desktop app's window. The app can tell the page things; the page can only ask for the two below.

type Message = { open?: string; say?: string };

declare global {
  interface Window {
    agentboardDesktop?: Message[];
  }
}

export const isDesktop = !!window.agentboardDesktop;

/** Begins with what was told before the page was ready. Returns what stops it. */
export function listenToDesktop(hear: (message: Message) => void) {
  const take = () => window.agentboardDesktop?.splice(0).forEach(hear);
  take();
  addEventListener("agentboard-desktop", take);
  return () => removeEventListener("agentboard-desktop", take);
}

/** The app hides its box in place of going there. */
export function closeBox() {
  if (isDesktop) location.assign("/desktop/close-box");
}

/** The app starts the daemon if need be, and loads the page again with a new sign-in. */
export function reloadDesktop() {
  location.assign("/desktop/reload");
}
