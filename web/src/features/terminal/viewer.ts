// One viewer of a session's terminal. It only offers a size: xterm.js always has the size that the holder
// says, and a viewer takes control by typing or by asking.

import { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import { openSocket } from "@/api/client";
import { reflow, showCursorRow } from "./foreign-size";

export type Connection = "connecting" | "open" | "lost" | "ended";

export interface ViewerEvents {
  onConnection(connection: Connection): void;
  /** Whether the program has the size that this viewer offers. */
  onFit(fits: boolean): void;
  /** Asked after the daemon has closed the stream. */
  hasEnded(): boolean;
  /** Calls `write` when output that has come is to be shown. */
  pace(write: () => void): void;
}

/** A browser's socket has no back pressure. This far behind a flood, output is skipped for a new snapshot. */
const mostUnwritten = 4 << 20;
/** The daemon refuses a message of over a mebibyte. */
const longestMessage = 1 << 16;
const fullReset = "\x1bc";

export function view(terminal: Terminal, parent: HTMLElement, session: string, events: ViewerEvents) {
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  let socket: WebSocket | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;
  let isOnScreen = false;
  let isClosed = false;
  let hasEnded = false;
  let offered = "";
  /** What was typed while the socket opens, as it does again after a flood. */
  let waiting: (string | Uint8Array<ArrayBuffer>)[] = [];

  function ownSize() {
    const isShown = isOnScreen && !document.hidden && parent.clientWidth > 0 && parent.clientHeight > 0;
    return isShown ? fit.proposeDimensions() : undefined;
  }

  function send(message: string | Uint8Array<ArrayBuffer>) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(message);
    else if (!socket || socket.readyState === WebSocket.CONNECTING) waiting.push(message);
  }

  function reportFit() {
    const size = ownSize();
    events.onFit(!size || (size.cols === terminal.cols && size.rows === terminal.rows));
    if (size && size.rows < terminal.rows) terminal.write("", () => showCursorRow(terminal));
  }

  function offerSize() {
    const size = ownSize();
    if (hasEnded && size) reflow(terminal, size);
    const offer = JSON.stringify(size ?? "hidden");
    if (offer === offered || socket?.readyState !== WebSocket.OPEN) return;
    offered = offer;
    send(offer);
    reportFit();
  }

  function connect() {
    const size = ownSize();
    offered = JSON.stringify(size ?? "hidden");
    const query = size ? `&cols=${size.cols}&rows=${size.rows}` : "";
    socket = openSocket(`/api/sessions/${session}/terminal?passive=true${query}`);
    let unwritten = 0;
    let received = 0;
    let isBehind = false;
    const unshown: (() => void)[] = [];
    function show() {
      for (const write of unshown.splice(0)) if (!isClosed) write();
    }
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      offerSize();
      for (const message of waiting.splice(0)) send(message);
    };
    socket.onclose = ({ code }) => {
      // After an outage, the program may be asking something else.
      waiting = [];
      show();
      if (code === 1000 && events.hasEnded() && !isBehind) {
        events.onConnection("ended");
        terminal.write("", () => {
          hasEnded = !isClosed;
          offerSize();
        });
        return;
      }
      if (code !== 1000) events.onConnection("lost");
      retry = setTimeout(connect, Math.min(250 * 2 ** failures++, 3000));
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const isFirst = received++ === 0;
      if (isFirst) {
        failures = 0;
        terminal.write(fullReset);
        events.onConnection("open");
      }
      // The socket stays open while it catches up, so that Ctrl+C gets through.
      isBehind ||= unwritten > mostUnwritten;
      if (isBehind) return;
      unwritten += data.byteLength;
      function onWritten() {
        if (isFirst) reportFit();
        unwritten -= data.byteLength;
        if (!isBehind || unwritten > 0 || isClosed) return;
        disconnect();
        connect();
      }
      unshown.push(() => terminal.write(new Uint8Array(data), onWritten));
      if (isFirst) show();
      else events.pace(show);
    };
  }

  function disconnect() {
    clearTimeout(retry);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function type(bytes: Uint8Array) {
    for (let at = 0; at < bytes.length; at += longestMessage) send(bytes.slice(at, at + longestMessage));
  }

  terminal.onData((text) => type(new TextEncoder().encode(text)));
  terminal.onBinary((text) => type(Uint8Array.from(text, (character) => character.charCodeAt(0))));
  terminal.onResize(reportFit);

  // The first report says whether it is on screen, which has to be known before joining.
  const shown = new IntersectionObserver((entries) => {
    isOnScreen = entries.at(-1)?.isIntersecting ?? false;
    if (socket) offerSize();
    else connect();
  });
  const resized = new ResizeObserver(offerSize);
  shown.observe(parent);
  resized.observe(parent);
  document.addEventListener("visibilitychange", offerSize);

  return {
    offerSize,
    takeControl: () => send(JSON.stringify("control")),
    close() {
      isClosed = true;
      shown.disconnect();
      resized.disconnect();
      document.removeEventListener("visibilitychange", offerSize);
      disconnect();
    },
  };
}
