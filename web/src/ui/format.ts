/** "12s", "4m", "1h 5m" or "3d". */
export function duration(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const minutes = Math.floor(whole / 60);
  const hours = Math.floor(minutes / 60);
  if (whole < 60) return `${whole}s`;
  if (minutes < 60) return `${minutes}m`;
  if (hours < 24) return minutes % 60 ? `${hours}h ${minutes % 60}m` : `${hours}h`;
  return `${Math.floor(hours / 24)}d`;
}

/** "just now", "4m ago" or "3d ago". */
export function ago(seconds: number): string {
  return seconds < 60 ? "just now" : `${duration(seconds).split(" ")[0]} ago`;
}

/** "1 file" or "3 files". */
export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** "12 KB", "3.4 MB" or "120 GB". */
export function size(bytes: number): string {
  let amount = Math.ceil(bytes / 1000);
  let unit = "KB";
  for (const larger of ["MB", "GB", "TB"]) if (amount >= 999.5) [amount, unit] = [amount / 1000, larger];
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}

/** "42%". Rounded down, so that only what is full reads as full. */
export function percent(share: number): string {
  return `${Math.floor(100 * share + 1e-9)}%`;
}

/** "at 14:30" for a time today, and otherwise "on Jan 4 at 14:30". A zone that is not the reader's is named. */
export function clock(at: string, timeZone: string | undefined, now = new Date()): string {
  const time = new Date(at);
  const isOwn = time.toLocaleString("en", { timeZone }) === time.toLocaleString("en");
  const timeZoneName = isOwn ? undefined : "short";
  const hour = time.toLocaleTimeString("en", {
    timeZone,
    timeZoneName,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  const dayOf = (date: Date) => date.toLocaleDateString("en", { timeZone, month: "short", day: "numeric" });
  return dayOf(time) === dayOf(now) ? `at ${hour}` : `on ${dayOf(time)} at ${hour}`;
}

/** A name as a file's id: "Time zones" is "time-zones". Empty if it has no Latin letter or digit. */
export function slugOf(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 60)
    .replace(/^-|-$/g, "");
}

/** The items of a comma-separated list, each once. */
export function commaSeparated(text: string): string[] {
  return [...new Set(text.split(",").map((item) => item.trim()))].filter(Boolean);
}
