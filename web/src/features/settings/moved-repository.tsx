import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { hasKind } from "@/api/error";
import type { Project } from "@/api/types";
import { FolderBrowser, useFolder } from "@/parts/folder-browser";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { Form } from "@/ui/form";
import { toast } from "@/ui/toast";

/** Asks where the repository is, if it is not where it was. While it is, another folder would be a new project. */
export function MovedRepository({ project }: { project: Project }) {
  const old = useFolder(project.path ?? "");
  const [folder, setFolder] = useState("");
  const place = useMutation({
    async mutationFn() {
      // The folder is as typed, perhaps with a tilde.
      const { path } = await ok(
        api.GET("/api/folders", { params: { query: { path: folder || undefined } } }),
      );
      // The key keeps another project's repository from being taken for this one's.
      return ok(api.POST("/api/projects", { body: { path, name: project.slug, key: project.key } }));
    },
    onSuccess: ({ name, path }) => toast(`${name} is now at \`${path}\`.`),
  });
  const isMissing = !project.path || (old.isError && !hasKind(old.error, "away"));
  if (!isMissing) return null;

  return (
    <Form aria-label="Find the repository" onSubmit={() => place.isPending || place.mutate()}>
      <header>
        <h2>Where is the repository?</h2>
        <p className="sentence muted">
          {project.path && `It is no longer at ${project.path}. `}Pick its folder, and the tasks carry on
          there.
        </p>
      </header>
      <FolderBrowser label="Folder" value={folder} onChange={setFolder} />
      <ErrorText error={place.error} />
      <div>
        <Button type="submit" variant="primary" isPending={place.isPending}>
          Use this folder
        </Button>
      </div>
    </Form>
  );
}
