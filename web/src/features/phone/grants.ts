export const grants = [
  { key: "terminals", name: "Terminals", about: "start sessions and type in them, which amounts to a shell" },
  { key: "merging", name: "Merging", about: "merge, stop, retry and discard work" },
] as const;
