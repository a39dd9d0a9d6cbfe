// Where xterm.js must read the stream differently from a terminal that has the program to itself.

import type { IFunctionIdentifier, Terminal } from "@xterm/xterm";

export type Emulator = Pick<Terminal, "parser" | "options" | "resize" | "rows">;

const queries: IFunctionIdentifier[] = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
];

/** The holder has answered already. It strips the queries that it knows, and this covers the rest. */
export function muteQueries({ parser }: Emulator) {
  for (const query of queries) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
  for (const color of [4, 10, 11, 12]) parser.registerOscHandler(color, (data) => data.includes("?"));
}

/** The holder tells the size in the stream, so that both ends resize at the same byte. */
export function followSize(terminal: Emulator) {
  terminal.options.windowOptions = { setWinSizeChars: true };
  terminal.parser.registerCsiHandler({ final: "t" }, ([operation, rows, cols]) => {
    if (operation === 8 && typeof rows === "number" && typeof cols === "number") terminal.resize(cols, rows);
    return true;
  });
}

interface Internals {
  _core: {
    buffer: { scrollTop: number; scrollBottom: number };
    scroll(blank: unknown): void;
    _inputHandler: { _eraseAttrData(): unknown };
  };
}

/**
 * xterm.js 6.0 drops the lines that `CSI S` scrolls off the top, which is how Codex writes its history.
 * This scrolls as a line feed does. It needs private API, so the version is pinned.
 */
export function keepScrolledLines(terminal: Emulator) {
  const core = (terminal as unknown as Internals)._core;
  terminal.parser.registerCsiHandler({ final: "S" }, ([count]) => {
    const { scrollTop, scrollBottom } = core.buffer;
    if (scrollTop > 0) return false;
    const lines = Math.min(Number(count) || 1, scrollBottom + 1);
    for (let line = 0; line < lines; line++) core.scroll(core._inputHandler._eraseAttrData());
    return true;
  });
}

/** Follows the keyboard protocols that the program turns on. Returns how it now expects Shift+Enter. */
export function followShiftEnter({ parser }: Emulator): () => string {
  let kittyFlags: number[] = [];
  let otherKeys = 0;
  function on(prefix: string, final: string, follow: (first: number, second: number) => void) {
    parser.registerCsiHandler({ prefix, final }, ([first, second]) => {
      follow(Number(first ?? 0), Number(second ?? 0));
      return true;
    });
  }
  on(">", "u", (flags) => {
    kittyFlags = [...kittyFlags.slice(-15), flags];
  });
  on("<", "u", (count) => {
    kittyFlags = kittyFlags.slice(0, -(count || 1));
  });
  on("=", "u", (flags, mode) => {
    const current = kittyFlags.pop() ?? 0;
    kittyFlags.push(mode === 2 ? current | flags : mode === 3 ? current & ~flags : flags);
  });
  on(">", "m", (resource, level) => {
    if (resource === 4 || resource === 0) otherKeys = level;
  });
  parser.registerEscHandler({ final: "c" }, () => {
    kittyFlags = [];
    otherKeys = 0;
    return false;
  });

  const [disambiguate, reportAllKeys] = [1, 8];
  return () => {
    if ((kittyFlags.at(-1) ?? 0) & (disambiguate | reportAllKeys)) return "\x1b[13;2u";
    // A line feed is a new line to agents, and to a shell it is Enter, not junk.
    return otherKeys > 0 ? "\x1b[27;2;13~" : "\n";
  };
}
