import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { api, ok } from "@/api/client";
import { expectProject, useProjects } from "@/api/live";
import { AgentList } from "@/parts/agent-list";
import { FolderBrowser, useFolder } from "@/parts/folder-browser";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { useDraft } from "@/ui/stored";

/** Also the first screen that a new user sees. */
export function AddProject() {
  const navigate = useNavigate();
  const isFirst = useProjects().length === 0;
  const [source, setSource] = useState("folder");
  const [path, setPath] = useState("");
  const [url, setUrl] = useDraft("clone-url");
  const listing = useFolder(path);
  const folder = listing.isPlaceholderData ? undefined : listing.data;
  const clones = source === "clone";
  const [wantsPart, setWantsPart] = useState(false);
  const mayBePart = !clones && path !== "" && !listing.data?.isRepository;
  const subfolder = mayBePart && wantsPart;

  const add = useMutation({
    async mutationFn() {
      // The listing knows the full path of what was typed, and may still be on its way.
      const { path } = folder ?? (await listing.refetch({ throwOnError: true })).data ?? { path: "" };
      if (clones) return ok(api.POST("/api/clones", { body: { url: url.trim(), parent: path } }));
      return ok(api.POST("/api/projects", { body: { path, subfolder } }));
    },
    onSuccess(project) {
      if (clones) setUrl("");
      void navigate({ to: "/board", search: { project: project.slug } });
      expectProject(project);
    },
  });
  function browse(to: string) {
    setPath(to);
    if (add.isError) add.reset();
  }

  return (
    <div className="page">
      <header>
        <h1>{isFirst ? "Welcome to agentboard" : "Add a project"}</h1>
        <p className="muted">
          Pick a git repository. Agents work on your tasks there, each on a branch of its own, and nothing
          lands until you say so.
        </p>
      </header>
      <Tabs
        className="stack"
        selectedKey={source}
        onSelectionChange={(key) => {
          setSource(`${key}`);
          add.reset();
        }}
      >
        <TabList className="row" aria-label="Where the repository is">
          <Tab id="folder" className="tab">
            On this machine
          </Tab>
          <Tab id="clone" className="tab">
            Clone from a URL
          </Tab>
        </TabList>
        <TabPanel key={source} id={source}>
          <Form onSubmit={() => add.isPending || add.mutate()}>
            {clones && (
              <TextField
                label="Repository URL"
                placeholder="git@example.com:team/shop.git"
                required
                spellCheck={false}
                autoCapitalize="off"
                value={url}
                onChange={setUrl}
              />
            )}
            <FolderBrowser label={clones ? "Clone into" : "Folder"} value={path} onChange={browse} />
            {mayBePart && (
              <Checkbox checked={wantsPart} onChange={setWantsPart}>
                <span>
                  The project is only this folder <span className="muted">· one part of a monorepo</span>
                </span>
              </Checkbox>
            )}
            <ErrorText error={add.error} />
            <div className="row">
              <p className="grow small muted">
                {clones
                  ? "The clone gets a folder of its own in here."
                  : folder && !folder.isRepository && !subfolder && "Open a folder that is a repository."}
              </p>
              <Button
                type="submit"
                variant={clones || subfolder || folder?.isRepository ? "primary" : "plain"}
                isPending={add.isPending}
              >
                {clones ? (add.isPending ? "Cloning…" : "Clone") : "Add project"}
              </Button>
            </div>
          </Form>
        </TabPanel>
      </Tabs>
      <AgentList />
    </div>
  );
}
