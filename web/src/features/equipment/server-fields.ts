// A server as the text of its form, and back.

import { ApiError } from "@/api/error";
import type { McpServer, Schemas } from "@/api/types";
import { joinWords, splitWords } from "@/parts/shell-words";
import { variablesIn } from "@/parts/variables";

export interface Fields {
  name: string;
  way: "command" | "url";
  command: string;
  variables: string;
  pool: boolean;
  url: string;
  headers: string;
}

/** The values of variables and headers are never sent to the page, so only their names are filled in. */
export function fieldsOf(server?: McpServer): Fields {
  return {
    name: server?.name ?? "",
    way: server?.url ? "url" : "command",
    command: joinWords(server?.command ?? []),
    variables: server?.variables.map((name) => `${name}=`).join("\n") ?? "",
    pool: server?.pool ?? false,
    url: server?.url ?? "",
    headers: server?.headers.map((name) => `${name}: `).join("\n") ?? "",
  };
}

export function definitionOf(fields: Fields, replaced?: McpServer): Schemas["McpDefinition"] {
  const { way, command, variables, pool, url, headers } = fields;
  return way === "url"
    ? { url: url.trim(), headers: typedAgain(headersIn(headers), replaced?.headers) }
    : { command: splitWords(command), env: typedAgain(variablesIn(variables), replaced?.variables), pool };
}

/** Saving a name that was only filled in would wipe its secret. */
function typedAgain(values: Record<string, string>, filledIn: string[] = []) {
  const empty = filledIn.find((name) => values[name] === "");
  if (!empty) return values;
  throw new ApiError({
    kind: "usage",
    error: `\`${empty}\` has no value.`,
    hint: "Type it again, or delete its line.",
  });
}

function headersIn(text: string): Record<string, string> {
  const entries = text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const at = line.indexOf(":");
    if (at > 0) return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
    throw new ApiError({
      kind: "usage",
      error: `Line ${index + 1} of the headers has no name and \`:\`.`,
      hint: "Give Name: value on each line.",
    });
  });
  return Object.fromEntries(entries);
}
