import "./composer.css";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, ok } from "@/api/client";
import { useProjects } from "@/api/live";
import { closeBox } from "@/parts/desktop";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { Select } from "@/ui/field";
import { isPressed } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";
import { useDraft, useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { TodoChips } from "./understood";

/** All that the desktop app's box shows. What is not sent waits there for the next time. */
export function QuickAdd() {
  const projects = useProjects();
  const [picked, pick] = useStored("target-project", "");
  const project = projects.find(({ slug }) => slug === picked) ?? projects[0];
  const [text, setText] = useDraft("quick-add");
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const focus = () => area.current?.focus();
    const close = ({ key, isComposing }: KeyboardEvent) => key === "Escape" && !isComposing && closeBox();
    focus();
    addEventListener("focus", focus);
    addEventListener("keydown", close);
    document.title = "Add a task";
    return () => {
      removeEventListener("focus", focus);
      removeEventListener("keydown", close);
    };
  }, []);

  const body = { text, project: project?.slug };
  const hasText = !!project && text.trim() !== "";
  const { data } = useQuery({
    queryKey: ["todos", body],
    queryFn: ({ signal }) => ok(api.POST("/api/todos/preview", { body, signal })),
    enabled: hasText,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const todos = (hasText && data?.todos) || [];
  const add = useMutation({
    async mutationFn(backlog: boolean) {
      await ok(api.POST("/api/todos", { body: { ...body, backlog: backlog || !project?.path } }));
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
      closeBox();
    },
  });
  const submit = (backlog: boolean) => hasText && !add.isPending && add.mutate(backlog);

  return (
    <main className="quick-add stack">
      <TextArea
        ref={area}
        aria-label="New tasks"
        placeholder={
          project ? "What needs doing? One task per line" : "First add a project, in agentboard's window"
        }
        value={text}
        onChange={(value) => {
          setText(value);
          if (add.isError) add.reset();
        }}
        onSubmit={() => submit(false)}
        onKeyDown={(event) => {
          if (!isPressed(shortcuts.Board.backlog, event.nativeEvent)) return;
          event.preventDefault();
          submit(true);
        }}
      />
      <ErrorText error={add.error} />
      <div className="row">
        {project && (
          <Select
            aria-label="Project"
            value={project.slug}
            options={projects.map(({ slug, name }) => ({ value: slug, label: name }))}
            onChange={pick}
          />
        )}
        <span className="grow row">
          {todos.length === 1 && todos[0] && <TodoChips todo={todos[0]} project={project?.slug} />}
        </span>
        <Button keys={shortcuts.Board.backlog.keys} isDisabled={!hasText} onPress={() => submit(true)}>
          Backlog
        </Button>
        <Button
          variant="primary"
          keys="Enter"
          isDisabled={!hasText}
          isPending={add.isPending}
          onPress={() => submit(false)}
        >
          {todos.length > 1 ? `Queue ${todos.length}` : "Queue"}
        </Button>
      </div>
    </main>
  );
}
