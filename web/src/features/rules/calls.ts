import { useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { queryClient } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { toast, toastError } from "@/ui/toast";

const queryKey = ["rules"];

export function useRules() {
  return useQuery({ queryKey, queryFn: () => ok(api.GET("/api/rules")) });
}

export async function changeRules(body: Schemas["RuleChange"]) {
  queryClient.setQueryData(queryKey, await ok(api.PATCH("/api/rules", { body })));
}

/** Says that it is done, and offers the way back. */
export async function changeWithUndo({ list, add, remove }: Schemas["RuleChange"], done: string) {
  await changeRules({ list, add, remove });
  toast(done, {
    title: "Undo",
    run: () => changeRules({ list, add: remove, remove: add }).catch(toastError),
  });
}
