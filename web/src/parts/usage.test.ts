import { expect, test } from "vitest";
import { describeUsage } from "./usage";

const none = {
  inputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  partial: false,
  unpricedTokens: 0,
};

test("a partial count is a lower bound, and no count is not zero", () => {
  const spent = { ...none, inputTokens: 80_000, outputTokens: 4_200, partial: true, costUsd: 0.4 };
  expect(describeUsage(spent).brief).toBe("at least 84.2k tokens · $0.40");
  expect(describeUsage({ ...none, context: [50, 200] }).brief).toBe("context 25% full");
});

test("tokens without a price never read as free", () => {
  const unknown = { ...none, inputTokens: 900, unpricedTokens: 900 };
  expect(describeUsage(unknown).brief).toBe("900 tokens · no price");
  expect(describeUsage({ ...unknown, outputTokens: 100, costUsd: 1234.5 }).brief).toBe(
    "1k tokens · $1,234.50 + no price",
  );
  expect(describeUsage({ ...none, inputTokens: 10, costUsd: 0.001 }).brief).toBe("10 tokens · <$0.01");
});
