import "./composer.css";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Layers, Maximize2, PencilLine, Plus, Split, Trophy } from "lucide-react";
import { useRef, useState } from "react";
import { api, ok } from "@/api/client";
import { expectTask, useProjects } from "@/api/live";
import { useMay } from "@/api/may";
import type { Schemas, Task } from "@/api/types";
import { AttachButton, useAttach } from "@/parts/attachments";
import { openBatchForm } from "@/parts/batch-form-request";
import { useHostOptions } from "@/parts/host-field";
import { useScope, useTargetProject } from "@/parts/scope";
import { openTaskForm } from "@/parts/task-form-request";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText } from "@/ui/error-text";
import { Checkbox, Select } from "@/ui/field";
import { FileChips } from "@/ui/file-chips";
import { isPressed } from "@/ui/keys";
import { onDemand } from "@/ui/on-demand";
import { shortcuts } from "@/ui/shortcuts";
import { useDraft, useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { useCompletion } from "./completion";
import { RouteSwitch } from "./route-switch";
import { TemplateMenu } from "./template-menu";
import { Markers, TodoChips, TodoList } from "./understood";
import { useSplit } from "./use-split";

const SplitDialog = onDemand(() => import("./split-dialog"));
const NewRace = onDemand(() => import("./new-race"));

const noFiles: Schemas["Attachment"][] = [];
const longestTitle = 500;

/** Asked afresh, since the preview on show may be a few keys behind. A line that is refused stays as typed. */
async function understand(text: string, project: string | undefined): Promise<Partial<Task>> {
  // The preview would cut a long line short.
  if (!text || text.length > longestTitle) return { title: text };
  const preview = await ok(api.POST("/api/todos/preview", { body: { text, project, single: true } })).catch(
    () => undefined,
  );
  const todo = preview?.todos[0];
  return todo ? { ...todo, project: todo.project ?? undefined } : { title: text };
}

export function Composer() {
  const scope = useScope();
  const projects = useProjects();
  const [project, pickProject] = useTargetProject();
  const area = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useDraft(`composer:${scope ?? ""}`);
  const [files, setFiles] = useStored(`draft:composer-files:${scope ?? ""}`, noFiles);
  const [keepAsOne, setKeepAsOne] = useStored(`draft:composer-as-one:${scope ?? ""}`, false);
  const attach = useAttach((file) => setFiles((others) => [...others, file]));
  const completion = useCompletion(area, text, setText, project);
  const split = useSplit(text, project?.slug);
  const hasText = text.trim() !== "";
  const may = useMay();
  const [isRacing, setRacing] = useState(false);
  const [host, setHost] = useStored(`draft:composer-host:${scope ?? ""}`, "");
  const hosts = useHostOptions(host);
  // Splitting and racing know no hosts.
  const splits = hasText && !host && may("tasks:control");
  const race = splits && !!project?.path && (() => setRacing(true));
  useCommands([
    { ...shortcuts.Board.compose, icon: PencilLine, run: () => area.current?.focus() },
    splits && { title: "Split the composer's text into tasks", icon: Split, run: split.open },
    race && { title: "Race agents on the composer's text", icon: Trophy, run: race },
  ]);

  const isMany = text.trim().includes("\n");
  const description = files.map((file) => file.markdown).join("\n");
  const body = { text, project: project?.slug, single: isMany && keepAsOne };
  const { data } = useQuery({
    queryKey: ["todos", body],
    queryFn: ({ signal }) => ok(api.POST("/api/todos/preview", { body, signal })),
    enabled: hasText,
    placeholderData: hasText ? keepPreviousData : undefined,
    gcTime: 0,
  });
  const preview = hasText ? data : undefined;

  // Nothing can run in a project that has no repository.
  const targets = preview?.todos.map((todo) => todo.project) ?? [project?.slug];
  const canQueue = !projects.some(({ slug, path }) => !path && targets.includes(slug));

  const append = (more: string) => setText((now) => (now.trim() ? `${now.trimEnd()}\n${more}` : more));
  /** Leaves what has been typed since `sent` was. */
  function clear(sent: string) {
    setText((now) => (now.startsWith(sent) ? now.slice(sent.length) : now));
    setFiles(undefined);
    setKeepAsOne(false);
    setHost(undefined);
    attach.reset();
  }
  const add = useMutation({
    async mutationFn(todos: Schemas["NewTodos"] & { text: string }) {
      for (const task of await ok(api.POST("/api/todos", { body: todos }))) expectTask(task);
      clear(todos.text);
    },
  });
  const isBusy = add.isPending || attach.isPending;
  function submit(backlog: boolean) {
    if (hasText && !isBusy)
      add.mutate({
        ...body,
        host: host || undefined,
        backlog: backlog || !canQueue,
        description: description || undefined,
      });
  }
  async function expand() {
    const [line = "", ...rest] = text.trim().split("\n");
    const more = [rest.join("\n").trim(), description].filter(Boolean).join("\n\n");
    const given = { ...(await understand(line, project?.slug)), description: more, host };
    openTaskForm({ mode: "new", source: "composer", given, onCreated: () => clear(text) });
  }

  return (
    <section className="composer panel" aria-label="Composer">
      <div className="composer-row">
        <Plus className="muted" />
        <div className="composer-text">
          <TextArea
            ref={area}
            aria-label="New tasks"
            placeholder="What needs doing? One task per line"
            enterKeyHint="send"
            value={text}
            onChange={(value) => {
              setText(value);
              if (add.isError) add.reset();
            }}
            onFiles={attach.mutate}
            onSubmit={() => submit(false)}
            {...completion.control}
            onKeyDown={(event) => {
              completion.onKeyDown(event);
              if (!isPressed(shortcuts.Board.backlog, event.nativeEvent)) return;
              event.preventDefault();
              submit(true);
            }}
          />
          {preview && !body.single && <Markers text={text} todos={preview.todos} />}
          {completion.list}
        </div>
        <div className={hasText ? "composer-buttons row wrap" : "composer-buttons idle row"}>
          <span className="composer-chips row wrap">
            {!isMany && preview?.todos[0] && <TodoChips todo={preview.todos[0]} project={project?.slug} />}
          </span>
          {hasText && !scope && projects.length > 1 && (
            <Select
              aria-label="Project"
              value={project?.slug ?? ""}
              options={projects.map(({ slug, name }) => ({ value: slug, label: name }))}
              onChange={pickProject}
            />
          )}
          {hasText && hosts && canQueue && (
            <Select aria-label="Host" value={host} options={hosts} onChange={setHost} />
          )}
          {project?.path && may("admin") && <RouteSwitch key={project.slug} project={project} />}
          {splits && (
            <Button
              variant="quiet"
              icon={Split}
              aria-label="Split"
              tip="Have a light model propose tasks for this text"
              onPress={split.open}
            >
              <span className="wide-only">Split</span>
            </Button>
          )}
          {race && (
            <Button
              variant="quiet"
              icon={Trophy}
              aria-label="Race"
              tip="Give this task to several agents, and keep the best"
              onPress={race}
            >
              <span className="wide-only">Race</span>
            </Button>
          )}
          <TemplateMenu
            text={text}
            onLine={(line) => {
              append(line);
              // The menu gives the focus back to its button first.
              requestAnimationFrame(() => requestAnimationFrame(() => area.current?.focus()));
            }}
          />
          <AttachButton attach={attach} />
          <Button
            variant="quiet"
            icon={Maximize2}
            tip="Open the full form"
            keys={shortcuts.Anywhere.newTask.keys}
            onPress={expand}
          />
          {!hasText && may("groups:create") && (
            <Button
              className="wide-only"
              variant="quiet"
              icon={Layers}
              tip={shortcuts.Anywhere.newBatch.title}
              keys={shortcuts.Anywhere.newBatch.keys}
              onPress={openBatchForm}
            />
          )}
          {hasText && !canQueue && (
            <Button
              variant="primary"
              keys="Enter"
              tip="Without a repository, nothing can be queued"
              isPending={isBusy}
              onPress={() => submit(true)}
            >
              Add to the backlog
            </Button>
          )}
          {hasText && canQueue && (
            <>
              <Button
                tip="Add to the backlog"
                keys={shortcuts.Board.backlog.keys}
                isPending={isBusy}
                onPress={() => submit(true)}
              >
                Backlog
              </Button>
              <Button variant="primary" keys="Enter" isPending={isBusy} onPress={() => submit(false)}>
                {preview && preview.todos.length > 1 ? `Queue ${preview.todos.length}` : "Queue"}
              </Button>
            </>
          )}
        </div>
      </div>
      <FileChips files={files} onChange={setFiles} />
      {isMany && (
        <div className="composer-understood">
          {preview && <TodoList preview={preview} project={project?.slug} />}
          <Checkbox checked={keepAsOne} onChange={setKeepAsOne}>
            Keep as one task <span className="muted">with the first line as its title</span>
          </Checkbox>
        </div>
      )}
      <ErrorText error={add.error ?? attach.error} />
      {split.isOpen && project && (
        <SplitDialog
          split={split}
          project={project}
          attachments={description}
          onAdded={() => clear(text)}
          onPutBack={() => append(text)}
        />
      )}
      {isRacing && project && (
        <NewRace
          project={project}
          text={text}
          attachments={description}
          onAdded={() => clear(text)}
          onClose={() => setRacing(false)}
        />
      )}
    </section>
  );
}
