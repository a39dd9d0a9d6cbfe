// The heatmap's geometry and shades. Its dates are the daemon's, so they are read as UTC and never shifted.

export function dateName(date: string, options: Intl.DateTimeFormatOptions): string {
  return new Date(date).toLocaleDateString("en", { ...options, timeZone: "UTC" });
}

/** Where each of these consecutive days goes: a column for each week, with Monday on top. */
export function placed<Day extends { date: string }>(days: Day[]) {
  const offset = days[0] ? (new Date(days[0].date).getUTCDay() + 6) % 7 : 0;
  return days.map((day, index) => ({
    day,
    column: Math.floor((offset + index) / 7),
    row: (offset + index) % 7,
  }));
}

export const shades = [0, 1, 2, 3, 4];

/** Shades by rank among the days that have any, so that one huge day does not wash out the rest. */
export function shader(values: number[]): (value: number) => number {
  const ranked = [...new Set(values)].filter((value) => value > 0).sort((a, b) => a - b);
  return (value) => Math.ceil((4 * (ranked.indexOf(value) + 1)) / Math.max(ranked.length, 1));
}
