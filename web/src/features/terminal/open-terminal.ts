import "@xterm/xterm/css/xterm.css";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { WebglAddon } from "@xterm/addon-webgl";
import { type ITerminalOptions, Terminal } from "@xterm/xterm";
import { copy } from "@/ui/copy";
import { count } from "@/ui/format";
import { reveal } from "@/ui/reveal";
import { toast } from "@/ui/toast";
import { followSize, keepScrolledLines, muteQueries } from "./sequences";
import { scrollByTouch } from "./touch";

export function openTerminal(parent: HTMLElement, options: ITerminalOptions): Terminal {
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: getComputedStyle(parent).getPropertyValue("--mono"),
    scrollback: 10_000,
    // Programs pick their colours for a dark background.
    minimumContrastRatio: 4.5,
    macOptionClickForcesSelection: true,
    linkHandler: {
      activate: openLink,
      // The text of such a link can say anything, so show where it leads.
      hover: (_, address) => parent.setAttribute("title", address),
      leave: () => parent.removeAttribute("title"),
    },
    ...options,
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.loadAddon(new WebLinksAddon(openLink));
  muteQueries(terminal);
  followSize(terminal);
  keepScrolledLines(terminal);
  letProgramCopy(terminal);
  terminal.open(parent);
  scrollByTouch(terminal);
  return terminal;
}

export function drawWithWebGl(terminal: Terminal) {
  if (!hasGraphicsCard()) return;
  const webgl = new WebglAddon();
  webgl.onContextLoss(() => webgl.dispose());
  terminal.loadAddon(webgl);
}

/** WebGL in software is slower than the DOM, and Chromium does not count it as a caveat. */
function hasGraphicsCard(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  const isSoftware = /swiftshader|llvmpipe|basic render/i.test(gl.getParameter(name));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return !isSoftware;
}

function openLink(_: MouseEvent, address: string) {
  if (/^https?:\/\//i.test(address)) window.open(address, "_blank", "noopener,noreferrer");
}

/** A program that takes the mouse does its own selecting, and copies with OSC 52. It may never read. */
function letProgramCopy(terminal: Terminal) {
  terminal.parser.registerOscHandler(52, (data) => {
    const encoded = /;((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/.exec(data)?.[1];
    const isInUse = document.activeElement === terminal.textarea && navigator.userActivation.isActive;
    if (encoded && isInUse) {
      const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
      offerToCopy(new TextDecoder().decode(bytes));
    }
    return true;
  });
}

const longestPreview = 120;

/** Any output can ask for this, so only the person puts it on the clipboard. */
function offerToCopy(text: string) {
  const start = reveal(text.slice(0, longestPreview)).replaceAll("\n", "⏎").replaceAll("`", "ˋ");
  const rest =
    text.length > longestPreview ? ` and ${count(text.length - longestPreview, "more character")}` : "";
  toast(`The program offers to copy \`${start}\`${rest}.`, {
    title: "Copy",
    run: () => copy(text, "the program's text"),
  });
}
