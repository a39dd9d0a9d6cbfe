import { useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { usageQuery } from "@/api/queries";
import { costOf, rounded, roundedTokens } from "@/parts/usage";
import { ErrorText } from "@/ui/error-text";
import { Table } from "./table";

export function Models(query: { project: string | undefined; since: string | undefined }) {
  const { data, error } = useQuery({
    queryKey: [usageQuery, "models", query],
    queryFn: async () => (await ok(api.GET("/api/usage", { params: { query } }))).models,
  });
  if (error) return <ErrorText error={error} />;
  return (
    <Table
      title="By model"
      headings={["Model", "Input", "Cache read", "Cache write", "Output", "All tokens", "Cost"]}
      rows={(data ?? []).map((row) => ({
        key: row.name,
        name: row.name || "Not named",
        cells: [
          ...[row.inputTokens, row.cacheReadTokens, row.cacheWriteTokens, row.outputTokens].map(rounded),
          roundedTokens(row),
          costOf(row),
        ],
      }))}
    />
  );
}
