import { api, ok } from "@/api/client";
import type { BudgetStatus, Schemas } from "@/api/types";
import { toast, toastError } from "@/ui/toast";

export function setBudget(name: string, body: Schemas["Budget"]) {
  return ok(api.PUT("/api/budgets/{name}", { params: { path: { name } }, body }));
}

export async function removeBudget({ name, per, tokens, usd, project, warn }: BudgetStatus) {
  await ok(api.DELETE("/api/budgets/{name}", { params: { path: { name } } }));
  toast(`Removed the budget ${name}.`, {
    title: "Undo",
    run: () => setBudget(name, { per, tokens, usd, project, warn }).catch(toastError),
  });
}
