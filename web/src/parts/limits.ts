const usual = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20];

/** Options for a limit: the usual numbers, and the one that is set. */
export function limitOptions(current: number | null | undefined, label = (limit: number) => `${limit}`) {
  return [...new Set([...usual, current || 1])]
    .sort((a, b) => a - b)
    .map((limit) => ({ value: `${limit}`, label: label(limit) }));
}

export const atATime = (limit: number) => `${limit} at a time`;
