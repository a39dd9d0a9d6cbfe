import { expect, test } from "vitest";
import type { Task } from "@/api/types";
import { type Filter, matcher, sorter } from "./filter";

const plain = { title: "", status: "backlog", priority: "medium", labels: [], order: 10, archived: false };
const tasks = [
  { ...plain, id: "A-10", title: "Round the tax", labels: ["billing"], agent: "codex", attention: "failed" },
  { ...plain, id: "A-9", title: "Round refunds", group: "api/v2", priority: "urgent" },
  { ...plain, id: "A-1", order: 20, agent: "codex", run: { agent: "claude" }, status: "done" },
  { ...plain, id: "A-2", archived: true },
] as Task[];

test.each<[Filter, string]>([
  [{}, "A-9 A-10 A-1"],
  [{ q: " TAX  round" }, "A-10"],
  [{ q: "a-9" }, "A-9"],
  [{ label: "api" }, "A-9"],
  [{ label: "api/v2" }, "A-9"],
  [{ label: "ap" }, ""],
  [{ agent: "codex" }, "A-10"],
  [{ status: "done" }, "A-1"],
  [{ show: "archived" }, "A-2"],
  [{ sort: "agent" }, "A-1 A-10 A-9"],
  [{ sort: "status" }, "A-10 A-1 A-9"],
  [{ sort: "label" }, "A-9 A-10 A-1"],
  [{ sort: "nonsense" }, "A-9 A-10 A-1"],
])("%o shows %s", (filter, ids) => {
  const shown = tasks.filter(matcher(filter)).sort(sorter(filter.sort));
  expect(shown.map(({ id }) => id).join(" ")).toBe(ids);
});
