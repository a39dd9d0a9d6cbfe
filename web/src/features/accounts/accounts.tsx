import "./accounts.css";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Plus, UsersRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAccounts } from "@/api/live";
import { useMay } from "@/api/may";
import { Errand } from "@/parts/errand";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { AccountRow } from "./account-row";
import { AddAccount, blank } from "./add-account";
import { RemoveAccount } from "./remove-account";
import { SignIn } from "./sign-in";

/** The part of the page that is in the URL. */
interface View {
  dialog?: "add" | "sign-in" | "remove";
  account?: string;
  /** The sign-in whose terminal is on show. */
  session?: string;
}

export function Accounts({ terminal }: { terminal: (session: string) => ReactNode }) {
  const { project, dialog, account: id, session } = useSearch({ from: "/accounts" });
  const navigate = useNavigate();
  const show = (view: View) =>
    navigate({ to: "/accounts", search: { project, session, ...view }, replace: true });
  const close = () => show({});
  const add = () => show({ dialog: "add" });
  const mayAdd = useMay()("admin");
  useCommands([mayAdd && { title: "Add an account…", icon: Plus, run: add }]);

  const accounts = useAccounts();
  const chosen = accounts.find((account) => account.id === id);
  // It outlasts the dialog but is not stored, since a variable may hold a key.
  const [draft, setDraft] = useState(blank);

  return (
    <div className="page wide-page">
      <header>
        <div className="row">
          <h1 className="grow">Accounts</h1>
          {mayAdd && (
            <Button icon={Plus} onPress={add}>
              Add an account
            </Button>
          )}
        </div>
        <p className="muted sentence">
          The queue gives each task to the account with the most room, and moves it when that one reaches its
          limit. <code>@name</code> in a to-do names an account.
        </p>
      </header>
      {session && (
        <Errand key={session} id={session} onClose={() => show({ session: undefined })}>
          {terminal(session)}
        </Errand>
      )}
      {accounts.length === 0 ? (
        <Empty
          icon={UsersRound}
          title="No agent is in use yet"
          text="Install one, and its account shows here."
        >
          <Link className="button" to="/agents" search={{ project }}>
            Go to Agents
          </Link>
        </Empty>
      ) : (
        <ul className="rows plain-list" aria-label="Accounts">
          {accounts.map((account) => (
            <AccountRow
              key={account.id}
              account={account}
              onSignIn={() => show({ dialog: "sign-in", account: account.id })}
              onRemove={() => show({ dialog: "remove", account: account.id })}
            />
          ))}
        </ul>
      )}
      {dialog === "add" && (
        <AddAccount
          draft={draft}
          onChange={setDraft}
          onAdded={(account, canSignIn) => {
            setDraft(blank);
            void show(canSignIn ? { dialog: "sign-in", account: account.id } : {});
          }}
          onClose={close}
        />
      )}
      {chosen && dialog === "sign-in" && (
        <SignIn account={chosen} onStarted={(session) => show({ session })} onClose={close} />
      )}
      {chosen && dialog === "remove" && <RemoveAccount account={chosen} onClose={close} />}
    </div>
  );
}
