import { api, ok } from "@/api/client";
import { queryClient, rulesQuery } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { toast, toastError } from "@/ui/toast";

export async function changeRules(body: Schemas["RuleChange"]) {
  queryClient.setQueryData([rulesQuery], await ok(api.PATCH("/api/rules", { body })));
}

/** Says that it is done, and offers the way back. */
export async function changeWithUndo({ list, add, remove }: Schemas["RuleChange"], done: string) {
  await changeRules({ list, add, remove });
  toast(done, {
    title: "Undo",
    run: () => changeRules({ list, add: remove, remove: add }).catch(toastError),
  });
}
