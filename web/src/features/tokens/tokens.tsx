import { useQuery } from "@tanstack/react-query";
import { Ban, KeySquare, Monitor } from "lucide-react";
import { useState } from "react";
import { api, ofName, ok } from "@/api/client";
import { tokensQuery } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { ListPage, RowActions } from "@/parts/list-page";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { Ago } from "@/ui/time";
import { NewToken } from "./new-token";
import { scopes } from "./scopes";
import { WallLink } from "./wall-link";

export default function Tokens() {
  const { data, error } = useQuery({ queryKey: [tokensQuery], queryFn: () => ok(api.GET("/api/tokens")) });
  const [{ dialog, doomed }, setOpen] = useState<{ dialog?: "new" | "wall"; doomed?: string }>({});
  const close = () => setOpen({});
  const wall = { title: "Link for a wall screen", icon: Monitor, run: () => setOpen({ dialog: "wall" }) };
  useCommands([wall]);
  const row = (token: Schemas["Token"]) => (
    <li key={token.name} className="row" aria-label={token.name}>
      <div className="grow">
        <h2 className="truncate">{token.name}</h2>
        <p className="small muted sentence">
          {token.scopes.length === Object.keys(scopes).length ? "Every scope" : token.scopes.join(", ")} ·
          made <Ago at={token.created} /> · {expiryOf(token)}
        </p>
      </div>
      <RowActions
        actions={[{ title: `Revoke ${token.name}`, icon: Ban, run: () => setOpen({ doomed: token.name }) }]}
      />
    </li>
  );
  return (
    <ListPage
      title="Tokens"
      about="Each script and each signed-in browser has one. Paired devices are under Phone."
      add={{ title: "Create a token", run: () => setOpen({ dialog: "new" }) }}
      empty={{ icon: KeySquare, title: "No tokens yet", text: "Create one for a script that uses the API." }}
      rows={data?.filter(({ handset }) => !handset).map(row)}
      error={error}
    >
      <div>
        <Button icon={wall.icon} onPress={wall.run}>
          {wall.title}
        </Button>
      </div>
      {dialog === "new" && <NewToken onClose={close} />}
      {dialog === "wall" && <WallLink onClose={close} />}
      {doomed && (
        <ConfirmRemoval
          what={doomed}
          verb={["Revoke", "Revoked"]}
          remove={() => api.DELETE("/api/tokens/{name}", { params: ofName(doomed) })}
          onClose={close}
        >
          Whatever uses it is refused from now on. If it is this browser's, you are signed out.
        </ConfirmRemoval>
      )}
    </ListPage>
  );
}

function expiryOf({ expires }: Schemas["Token"]): string {
  if (!expires) return "never expires";
  const time = new Date(expires);
  const shown = time.toLocaleString("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
  return `${time.getTime() > Date.now() ? "expires" : "expired"} ${shown}`;
}
