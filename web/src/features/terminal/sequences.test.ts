import { Terminal } from "@xterm/headless";
import { expect, test } from "vitest";
import { followShiftEnter, followSize, keepScrolledLines, muteQueries } from "./sequences";

function emulator() {
  const terminal = new Terminal({ cols: 20, rows: 4, allowProposedApi: true });
  const buffer = () => terminal.buffer.active;
  const replies: string[] = [];
  terminal.onData((reply) => replies.push(reply));
  return {
    terminal,
    replies,
    write: (text: string) => new Promise<void>((done) => terminal.write(text, done)),
    lines: () =>
      Array.from({ length: buffer().length }, (_, y) => buffer().getLine(y)?.translateToString(true)),
  };
}

const screen = "one\r\ntwo\r\nthree\r\nprompt";

test("lines scrolled off the top of a region reach history only with the fix", async () => {
  const [plain, fixed] = [emulator(), emulator()];
  keepScrolledLines(fixed.terminal);
  for (const { write } of [plain, fixed]) await write(`${screen}\x1b[1;3r\x1b[2S`);
  expect(plain.lines()).toEqual(["three", "", "", "prompt"]);
  expect(fixed.lines()).toEqual(["one", "two", "three", "", "", "prompt"]);
});

test.each([
  ["a region lower down", `${screen}\x1b[2;3r\x1b[S`, ["one", "three", "", "prompt"]],
  ["the alternate screen", `\x1b[?1049h${screen}\x1b[S`, ["two", "three", "prompt", ""]],
  ["more lines than there are", `${screen}\x1b[1;2r\x1b[99999S`, ["one", "two", "", "", "three", "prompt"]],
])("scrolling %s adds nothing else to history", async (_, output, expected) => {
  const { terminal, write, lines } = emulator();
  keepScrolledLines(terminal);
  await write(output);
  expect(lines()).toEqual(expected);
});

test.each(["[c", "[>c", "[5n", "[6n", "[?6n", "[6;1n", "[4$p", "[?2026$p", "P$qm\x1b\\"])(
  "the query %j is not answered a second time",
  async (query) => {
    const [plain, muted] = [emulator(), emulator()];
    muteQueries(muted.terminal);
    for (const { write } of [plain, muted]) await write(`\x1b${query}`);
    expect([plain.replies.length, muted.replies.length]).toEqual([1, 0]);
  },
);

test("the size changes at the point where the stream says so", async () => {
  const { terminal, write, lines, replies } = emulator();
  followSize(terminal);
  await write("\x1b[8;2;5tabcdefg\x1b[18t");
  expect([lines(), replies]).toEqual([["abcde", "fg"], []]);
});

test.each([
  ["", "\n"],
  ["\x1b[>7u", "\x1b[13;2u"],
  ["\x1b[>2u", "\n"],
  ["\x1b[>1u\x1b[>0u", "\n"],
  ["\x1b[>1u\x1b[>0u\x1b[<u", "\x1b[13;2u"],
  ["\x1b[>1u\x1b[>1u\x1b[<16u", "\n"],
  ["\x1b[=1u\x1b[=2;2u", "\x1b[13;2u"],
  ["\x1b[=3u\x1b[=1;3u", "\n"],
  ["\x1b[>4;2m", "\x1b[27;2;13~"],
  ["\x1b[>4;2m\x1b[>1u", "\x1b[13;2u"],
  ["\x1b[>4;2m\x1b[>4m", "\n"],
  ["\x1b[>4;2m\x1b[>1u\x1bc", "\n"],
])("after %j, Shift+Enter is %j", async (output, expected) => {
  const { terminal, write } = emulator();
  const shiftEnter = followShiftEnter(terminal);
  await write(output);
  expect(shiftEnter()).toBe(expected);
});
