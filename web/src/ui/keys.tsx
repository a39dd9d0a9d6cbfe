export const isMac = /Mac|iPhone|iPad/.test(navigator.userAgent);

const modifier = isMac ? "⌘" : "Ctrl";

/** Keys as this keyboard labels them: `Mod+K` is "Ctrl K" or "⌘ K", and `O I` is "O then I". */
export function Keys({ keys }: { keys: string }) {
  return <kbd>{keys.replace(" ", " then ").replace("Mod", modifier).replaceAll("+", " ")}</kbd>;
}
