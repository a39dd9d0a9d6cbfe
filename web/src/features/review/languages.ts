import dart from "highlight.js/lib/languages/dart";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import elixir from "highlight.js/lib/languages/elixir";
import haskell from "highlight.js/lib/languages/haskell";
import nix from "highlight.js/lib/languages/nix";
import powershell from "highlight.js/lib/languages/powershell";
import protobuf from "highlight.js/lib/languages/protobuf";
import scala from "highlight.js/lib/languages/scala";
import { common, createLowlight } from "lowlight";

export const lowlight = createLowlight({
  ...common,
  dart,
  dockerfile,
  elixir,
  haskell,
  nix,
  powershell,
  protobuf,
  scala,
});

lowlight.registerAlias({ xml: ["vue", "svelte", "htm"], python: "pyi", markdown: "mdx", objectivec: "m" });

/** The grammars know themselves by their files' endings, and `Makefile` and `Dockerfile` by name. */
export function languageOf(path: string): string | undefined {
  const ending = path.split(/[/.]/).at(-1)?.toLowerCase();
  return ending && /^[a-z0-9+]+$/.test(ending) && lowlight.registered(ending) ? ending : undefined;
}
