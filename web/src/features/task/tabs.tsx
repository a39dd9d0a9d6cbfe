import { ListPlus, MessageSquare, Pencil } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useSession } from "@/api/live";
import { useMay } from "@/api/may";
import { useHasFile } from "@/api/queries";
import type { Run, Session, Task } from "@/api/types";
import { useAnySession } from "@/parts/any-session";
import { takesNumberKeys } from "@/parts/questions";
import { Timeline, timelineName } from "@/parts/timeline";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import { Checks } from "./checks";
import { focusCommentBox } from "./comment-box";
import { useDescriptionDraft } from "./description";
import { useFieldCommands } from "./fields";
import { Overview } from "./overview";
import { Runs, useEarlierRun, useRuns } from "./runs";
import { wantsReply } from "./state";
import { focusNewSubtask } from "./subtasks";
import type { TaskPageProps } from "./task-page";
import { Updates } from "./updates";

interface Props extends Omit<TaskPageProps, "name"> {
  task: Task;
  detail: Task | undefined;
}

interface Page {
  id: string;
  title: string;
  count?: number | null;
  content: () => ReactNode;
}

export function TaskTabs({ task, detail, view, onView, slots: { changes, terminal } }: Props) {
  const may = useMay();
  const runs = useRuns(task);
  const hasFile = useHasFile(task);
  const earlier = useEarlierRun(task, view);
  const run = earlier ?? task.run ?? undefined;
  const session = run?.session ?? undefined;
  const { session: shown } = useAnySession(session);
  const latest = useSession(task.run?.session);
  const name = timelineName(shown);

  const offered: (Page | false | undefined | "")[] = [
    { id: "overview", title: "Overview", content: () => <Overview task={task} detail={detail} /> },
    run &&
      changes && {
        id: "changes",
        title: "Changes",
        count: run.changedFiles,
        content: () => changes(task, run),
      },
    session &&
      terminal && {
        id: "terminal",
        title: may("sessions:control") ? "Terminal" : "Output",
        content: () => terminal(session),
      },
    session && { id: "timeline", title: name, content: () => <Timeline session={session} name={name} /> },
    run && { id: "checks", title: "Checks", content: () => <Checks task={task} run={run} /> },
    { id: "updates", title: "Updates", content: () => detail && <Updates detail={detail} /> },
    runs.length > 1 && {
      id: "runs",
      title: "Runs",
      count: runs.length,
      content: () => <Runs runs={runs} onView={onView} />,
    },
  ];
  const pages = offered.filter((page) => !!page);
  // Decided once, so that the page does not turn under someone who is reading or writing.
  const [first] = useState(() => firstTab(task, run, shown));
  const wanted = view.tab ?? first;
  const page = pages.find(({ id }) => id === wanted) ?? (pages[0] as Page);
  const show = (tab: string) => onView({ ...view, tab });

  const description = useDescriptionDraft(task);
  const fieldCommands = useFieldCommands(task);
  useCommands([
    ...pages.map(({ id, title }, index) => ({
      title: `Show ${title}`,
      keys: takesNumberKeys(latest) ? undefined : `${index + 1}`,
      run: () => show(id),
    })),
    may("tasks:message") &&
      hasFile && {
        ...shortcuts.Task.reply,
        icon: MessageSquare,
        run() {
          // An agent that waits at a menu or a question has a reply box in the comment box's place.
          const asked = document.querySelector<HTMLElement>(":is(.task-attention, .questions) textarea");
          if (asked) return asked.focus();
          if (!wantsReply(task)) show("overview");
          focusCommentBox();
        },
      },
    may("vault:write") &&
      hasFile &&
      detail && {
        ...shortcuts.Task.edit,
        icon: Pencil,
        run() {
          show("overview");
          description.begin(detail.description ?? "");
        },
      },
    may("tasks:create") &&
      hasFile &&
      !task.race && {
        ...shortcuts.Task.subtask,
        icon: ListPlus,
        run() {
          show("overview");
          focusNewSubtask();
        },
      },
    ...(hasFile && may("vault:write") ? fieldCommands : []),
  ]);

  return (
    <Tabs className="task-tabs" selectedKey={page.id} onSelectionChange={(id) => show(`${id}`)}>
      <TabList className="task-tab-list" aria-label="Parts of the task">
        {pages.map(({ id, title, count }) => (
          <Tab key={id} id={id} className="tab">
            {count ? `${title} ${count}` : title}
          </Tab>
        ))}
      </TabList>
      {earlier && (
        <p className="row muted">
          This is run {earlier.number}, an earlier one.
          <Button onPress={() => onView({ tab: view.tab })}>Show the latest</Button>
        </p>
      )}
      <TabPanel key={`${page.id} ${earlier?.id}`} id={page.id} className={`task-panel task-panel-${page.id}`}>
        <Suspense>{page.content()}</Suspense>
      </TabPanel>
    </Tabs>
  );
}

function firstTab(
  { attention, finished, handedIn }: Task,
  run: Run | undefined,
  session: Session | undefined,
): string {
  if (handedIn) return "overview";
  if (attention === "review" && run?.changedFiles) return "changes";
  // A plan is on top of the page, and the conversation would only repeat it.
  return session?.driver === "acp" && attention !== "plan" && !finished ? "timeline" : "overview";
}
