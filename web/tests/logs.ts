// Lines as the CLIs write them to their logs.

const hour = 3_600_000;

export function lines(...entries: object[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

interface Reply {
  cwd: string;
  model: string;
  /** A tenth of them is input, a tenth output, and the rest is read from the cache. */
  tokens: number;
  daysAgo?: number;
}

/** One reply of Claude Code. */
export function claudeReply({ cwd, model, tokens, daysAgo = 0 }: Reply) {
  const id = crypto.randomUUID();
  const usage = {
    input_tokens: tokens / 10,
    cache_read_input_tokens: (tokens * 8) / 10,
    output_tokens: tokens / 10,
  };
  return {
    type: "assistant",
    timestamp: new Date(Date.now() - daysAgo * 24 * hour).toISOString(),
    cwd,
    message: { id, model, stop_reason: "end_turn", usage },
  };
}

/** Codex saying how full its two windows are, in percent. */
export function codexLimits(fiveHours: number, week: number) {
  const window = (used_percent: number, hours: number) => ({
    used_percent,
    window_minutes: hours * 60,
    resets_at: Math.round((Date.now() + (hours * hour) / 2) / 1000),
  });
  const rate_limits = { primary: window(fiveHours, 5), secondary: window(week, 7 * 24) };
  return {
    timestamp: new Date().toISOString(),
    type: "event_msg",
    payload: { type: "token_count", rate_limits },
  };
}
