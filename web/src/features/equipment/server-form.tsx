import { useMutation } from "@tanstack/react-query";
import { api, ofName, ok } from "@/api/client";
import { ApiError } from "@/api/error";
import type { McpServer } from "@/api/types";
import { useServers } from "@/parts/equipment";
import { Checkbox, SelectField, TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { TextAreaField } from "@/ui/text-area";
import { toast } from "@/ui/toast";
import { definitionOf, type Fields } from "./server-fields";

const ways = [
  { value: "command", label: "A command" },
  { value: "url", label: "A URL" },
] as const;

interface Props {
  /** The one to replace. */
  server?: McpServer;
  fields: Fields;
  /** With nothing once they are saved. */
  onChange: (fields?: Fields) => void;
  onClose: () => void;
}

export function ServerForm({ server, fields, onChange, onClose }: Props) {
  const servers = useServers().data;
  const save = useMutation({
    async mutationFn() {
      const name = fields.name.trim();
      // The same call would replace it, with its secrets.
      if (!server && servers?.some((it) => it.name.toLowerCase() === name.toLowerCase())) {
        const error = `There is already a server ${name}.`;
        throw new ApiError({ kind: "refused", error, hint: "Give another name, or edit that one." });
      }
      const body = definitionOf(fields, server);
      return ok(api.PUT("/api/mcp-servers/{name}", { params: ofName(name), body }));
    },
    onSuccess({ name }) {
      toast(
        server
          ? `Replaced ${name}. Running sessions get it at their next start.`
          : `Added ${name}. Switch it on where you want it.`,
      );
      onClose();
      onChange();
    },
  });
  const bind = <Key extends keyof Fields>(key: Key) => ({
    value: fields[key],
    onChange: (value: Fields[Key]) => onChange({ ...fields, [key]: value }),
  });
  const code = { className: "mono", ...verbatim };
  const values = `\${NAME} in a value is the session's variable. Values are never shown again.`;

  return (
    <FormDialog
      title={server ? `Edit ${server.name}` : "Add an MCP server"}
      action={server ? "Replace" : "Add"}
      call={save}
      onClose={onClose}
    >
      <div className="pairs">
        <TextField label="Name" required autoFocus disabled={!!server} {...verbatim} {...bind("name")} />
        <SelectField label="Reached by" options={ways} {...bind("way")} />
      </div>
      {server && server.variables.length + server.headers.length > 0 && (
        <p>This page is never told the values of variables and headers, so type them again.</p>
      )}
      {fields.way === "url" ? (
        <>
          <TextField label="URL" placeholder="https://example.com/mcp" required {...code} {...bind("url")} />
          <TextAreaField
            label="Headers"
            hint={`Name: value on each line. ${values}`}
            rows={2}
            {...code}
            {...bind("headers")}
          />
        </>
      ) : (
        <>
          <TextField
            label="Command"
            hint="With its arguments. Quote as in a shell."
            required
            {...code}
            {...bind("command")}
          />
          <TextAreaField
            label="Variables"
            hint={`NAME=VALUE on each line. ${values}`}
            rows={2}
            {...code}
            {...bind("variables")}
          />
          <Checkbox checked={fields.pool} onChange={bind("pool").onChange}>
            <span>
              Pool it <span className="muted">· sessions share one process of it</span>
            </span>
          </Checkbox>
        </>
      )}
    </FormDialog>
  );
}
