// A page of Settings that lists things of one kind, and adds more.

import { type LucideIcon, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";

interface Props {
  title: string;
  about: string;
  add: { title: string; run: () => void };
  empty: { icon: LucideIcon; title: string; text: string };
  /** Until they are known there are none. */
  rows: ReactNode[] | undefined;
  error?: unknown;
  children: ReactNode;
}

export function ListPage({ title, about, add, empty, rows, error, children }: Props) {
  useCommands([{ ...add, icon: Plus }]);
  return (
    <div className="page wide-page">
      <header>
        <div className="row">
          <h1 className="grow">{title}</h1>
          <Button icon={Plus} onPress={add.run}>
            {add.title}
          </Button>
        </div>
        <p className="muted">{about}</p>
      </header>
      <ErrorText error={error} />
      {rows?.length === 0 && <Empty {...empty} />}
      {!!rows?.length && (
        <ul className="rows plain-list" aria-label={title}>
          {rows}
        </ul>
      )}
      {children}
    </div>
  );
}

/** A row's buttons, which the palette has too. */
export function RowActions({ actions }: { actions: { title: string; icon: LucideIcon; run: () => void }[] }) {
  useCommands(actions);
  return actions.map(({ title, icon, run }) => (
    <Button key={title} variant="quiet" icon={icon} tip={title} onPress={run} />
  ));
}
