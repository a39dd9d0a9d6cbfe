import { expect, test } from "vitest";
import { fieldsOf, freeName, tokensIn } from "./budget-fields";

test("tokens are read as people write them, and what is unclear is refused", () => {
  expect(["500k", "1.5M", " 2 b ", "20,000,000"].map(tokensIn)).toEqual([5e5, 1.5e6, 2e9, 2e7]);
  for (const text of ["lots", "1,5M", "-3", "1e99"]) expect(() => tokensIn(text)).toThrow("not a number");
});

test("a new budget never takes the name of another", () => {
  expect(freeName(fieldsOf({ project: "shop" }), ["shop-day", "shop-day-2"])).toBe("shop-day-3");
});
