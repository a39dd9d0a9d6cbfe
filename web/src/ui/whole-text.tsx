import { reveal } from "./reveal";

/** Someone else's text, to be judged. It does not scroll by itself, so the way to what follows leads past all of it. */
export function WholeText({ text }: { text: string }) {
  return <pre className="whole-text">{reveal(text.replaceAll("\r\n", "\n"))}</pre>;
}
