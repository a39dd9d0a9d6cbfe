import type { ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { Timeline, timelineName } from "@/parts/timeline";
import { describeUsage } from "@/parts/usage";
import { useCommands } from "@/ui/commands";
import { Checkout } from "./checkout";

interface Props {
  session: Session;
  tab: string | undefined;
  onTab: (tab: string) => void;
  terminal: ReactNode;
}

/** A session's terminal and its timeline. The one that reads better comes first. */
export function SessionTabs({ session, tab, onTab, terminal }: Props) {
  const may = useMay();
  const name = timelineName(session);
  const pages = [
    { id: "terminal", title: may("sessions:control") ? "Terminal" : "Output" },
    { id: "timeline", title: name },
  ];
  if (session.driver === "acp") pages.reverse();
  const shown = (pages.find(({ id }) => id === tab) ?? pages[0])?.id;
  useCommands(pages.map(({ id, title }) => ({ title: `Show ${title}`, run: () => onTab(id) })));
  const usage = session.usage && describeUsage(session.usage);
  return (
    <Tabs className="session-tabs" selectedKey={shown} onSelectionChange={(id) => onTab(`${id}`)}>
      <div className="row wrap">
        <TabList className="row" aria-label="Views of the session">
          {pages.map(({ id, title }) => (
            <Tab key={id} id={id} className="tab">
              {title}
            </Tab>
          ))}
        </TabList>
        <Checkout session={session} />
        {usage && (
          <p className="small muted" title={usage.whole}>
            {usage.brief}
          </p>
        )}
      </div>
      <TabPanel key={shown} id={shown} className="session-panel">
        {shown === "terminal" ? terminal : <Timeline session={session.id} name={name} />}
      </TabPanel>
    </Tabs>
  );
}
