import { expect, test } from "vitest";
import { describeUsage } from "./usage";

const none = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0, partial: false };

test("a partial count is a lower bound, and no count is not zero", () => {
  const spent = { ...none, inputTokens: 80_000, outputTokens: 4_200, partial: true, costUsd: 0.4 };
  expect(describeUsage(spent).brief).toBe("at least 84.2k tokens · $0.40");
  expect(describeUsage({ ...none, context: [50, 200] }).brief).toBe("context 25% full");
});
