// One life of the page's WebSocket.

import { openSocket, useCalls } from "./client";
import type { Live } from "./types";

/** The daemon says something every 15 seconds. A socket whose other end has gone may never close. */
export const longestSilence = 40_000;

/** Ends when the socket is lost, or has not opened in time. Says whether it was ever open. */
export function listen(receive: (live: Live) => void, longestOpening: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = openSocket("/api/live");
    const listening = new AbortController();
    const { signal } = listening;
    let wasOpen = false;
    let heardAt = Date.now();
    const checkSilence = () => Date.now() - heardAt > (wasOpen ? longestSilence : longestOpening) && onLost();
    const watch = setInterval(checkSilence, 1000);
    // The count comes back as `caughtUp`, behind the pushes of what those calls changed.
    const sendCount = () => socket.readyState === WebSocket.OPEN && socket.send(`${useCalls.getState()}`);
    const unsubscribe = useCalls.subscribe(sendCount);
    function onOpen() {
      wasOpen = true;
      sendCount();
    }
    function onLost() {
      listening.abort();
      clearInterval(watch);
      unsubscribe();
      socket.close();
      resolve(wasOpen);
    }
    function onMessage({ data }: MessageEvent<string>) {
      heardAt = Date.now();
      receive(JSON.parse(data));
    }
    socket.addEventListener("open", onOpen, { signal });
    socket.addEventListener("message", onMessage, { signal });
    socket.addEventListener("close", onLost, { signal });
    // Timers stand still in a hidden tab and on a sleeping phone.
    document.addEventListener("visibilitychange", checkSilence, { signal });
    addEventListener("online", checkSilence, { signal });
  });
}
