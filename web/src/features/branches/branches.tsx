import "./branches.css";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { BrushCleaning, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useMay } from "@/api/may";
import type { Project } from "@/api/types";
import { ProjectScreen } from "@/parts/project-screen";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText } from "@/ui/error-text";
import { shortcuts } from "@/ui/shortcuts";
import { BranchList } from "./branch-list";
import { CleanUp } from "./clean-up";
import { History } from "./history";
import { NewBranch } from "./new-branch";
import { useFollowRepository, useRepository } from "./queries";

const keys = shortcuts.Branches;
const tabs = [
  { id: "branches", title: "Branches" },
  { id: "history", title: "History" },
];

export default function Branches() {
  return (
    <ProjectScreen title="Branches">
      {(project, heading) => <OfProject key={project.slug} project={project} heading={heading} />}
    </ProjectScreen>
  );
}

function OfProject({ project, heading }: { project: Project; heading: ReactNode }) {
  const view = useSearch({ from: "/branches" });
  const navigate = useNavigate();
  const show = (change: typeof view) =>
    navigate({ to: "/branches", search: { ...view, ...change }, replace: true });
  const { data: repository, error } = useRepository(project.slug);
  useFollowRepository(project);
  /** Where the branch that is being made starts. Empty for the base. */
  const [from, setFrom] = useState<string>();
  const may = useMay();
  const [mayCreate, mayClean] = [may("tasks:merge"), may("admin")];
  const cleanUp = () => show({ dialog: "clean" });
  useCommands([
    mayCreate && { ...keys.create, icon: Plus, run: () => setFrom("") },
    mayClean && { ...keys.clean, icon: BrushCleaning, run: cleanUp },
    ...tabs.map(({ id, title }) => ({ title: `Show ${title}`, run: () => show({ tab: id }) })),
  ]);
  const tab = view.tab === "history" ? "history" : "branches";

  return (
    <>
      <header className="row wrap">
        {heading}
        {mayClean && (
          <Button keys={keys.clean.keys} onPress={cleanUp}>
            {keys.clean.title}
          </Button>
        )}
        {mayCreate && (
          <Button icon={Plus} keys={keys.create.keys} onPress={() => setFrom("")}>
            {keys.create.title}
          </Button>
        )}
      </header>
      <ErrorText error={error} />
      <Tabs className="stack" selectedKey={tab} onSelectionChange={(id) => show({ tab: `${id}` })}>
        <TabList className="branch-tabs row" aria-label="Views of the repository">
          {tabs.map(({ id, title }) => (
            <Tab key={id} id={id} className="tab">
              {title}
            </Tab>
          ))}
        </TabList>
        <TabPanel key={tab} id={tab} className="stack">
          {repository &&
            (tab === "history" ? (
              <History
                project={project.slug}
                repository={repository}
                open={view.commit}
                onOpen={(commit) => show({ commit })}
              />
            ) : (
              <BranchList project={project.slug} repository={repository} onBranchFrom={setFrom} />
            ))}
        </TabPanel>
      </Tabs>
      {from !== undefined && (
        <NewBranch
          project={project.slug}
          base={repository?.base}
          from={from}
          onClose={() => setFrom(undefined)}
        />
      )}
      {mayClean && view.dialog === "clean" && (
        <CleanUp project={project.slug} onClose={() => show({ dialog: "" })} />
      )}
    </>
  );
}
