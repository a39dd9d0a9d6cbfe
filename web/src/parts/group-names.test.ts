import { expect, test } from "vitest";
import type { Group } from "@/api/types";
import { inherited, isWithin, withParents } from "./group-names";

test("a group is inside another by whole names in any spelling", () => {
  expect(isWithin("Work/Bug fixes/old", "#work / bug-fixes/")).toBe(true);
  expect(isWithin("workshop", "work")).toBe(false);
  expect(withParents(["Work/billing", "work", "home"])).toEqual(["Work", "Work/billing", "home"]);
});

test("the nearest group that has a setting gives it", () => {
  const groups = [
    { name: "work", dir: "/work", account: "firm" },
    { name: "work/billing", dir: "/billing" },
  ] as Group[];
  expect(inherited(groups, "work/billing/new", "dir")).toBe("/billing");
  expect(inherited(groups, "work/billing", "account")).toBe("firm");
  expect(inherited(groups, "", "dir")).toBeUndefined();
});
