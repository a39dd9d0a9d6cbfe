import { Link, useMatches, useRouter } from "@tanstack/react-router";
import { ChevronDown, Plus } from "lucide-react";
import { useEffect } from "react";
import { useActiveTasks, useProjects, useSessions } from "@/api/live";
import { useMay } from "@/api/may";
import { useInboxItems } from "@/parts/inbox-items";
import { useScope } from "@/parts/scope";
import { isWorking } from "@/parts/task-state";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Menu } from "@/ui/menu";
import { shortcuts } from "@/ui/shortcuts";
import { useStored, writeStored } from "@/ui/stored";
import { useTabStrip } from "@/ui/tab-strip";

const noViews: Record<string, string> = {};
const all = "";

/** All, then a tab for each project. Each goes back to the view that it was left on. */
export function ProjectTabs() {
  const { history, options } = useRouter();
  const projects = useProjects();
  const may = useMay();
  const open = useScope() ?? all;
  const [views, setViews] = useStored("views", noViews);
  // The address changes a moment before the screen and its scope do, so the view is read from the screen.
  const { pathname = "/", search } = useMatches().at(-1) ?? {};
  const href = pathname + options.stringifySearch(search ?? {});
  const isAdding = pathname === "/projects/new";
  const tabs = [{ slug: all, name: "All" }, ...projects];
  const index = tabs.findIndex(({ slug }) => slug === open);

  const strip = useTabStrip();

  useEffect(() => {
    if (isAdding || index < 0 || pathname === "/") return;
    setViews((now) => ({ ...now, [open]: href }));
    writeStored("tab", open || undefined);
  }, [href, pathname, open, index, isAdding, setViews]);

  const viewOf = (slug: string) =>
    views[slug] ?? (slug ? `/board?project=${encodeURIComponent(slug)}` : "/board");
  const step = (by: number) => () => history.push(viewOf(tabs.at((index + by) % tabs.length)?.slug ?? all));
  useCommands([
    { ...shortcuts.Anywhere.previousProject, run: step(-1) },
    { ...shortcuts.Anywhere.nextProject, run: step(1) },
    { ...shortcuts.Anywhere.allProjects, run: () => history.push(viewOf(all)) },
  ]);

  return (
    <nav className="project-tabs row grow" aria-label="Projects">
      <div ref={strip.ref} className="project-strip row">
        {projects.length > 0 &&
          tabs.map(({ slug, name }) => (
            <ProjectTab
              key={slug}
              slug={slug}
              name={name}
              href={viewOf(slug)}
              isOpen={slug === open && !isAdding}
            />
          ))}
      </div>
      {strip.overflows && (
        <Menu
          entries={tabs.map(({ slug, name }) => ({ title: name, run: () => history.push(viewOf(slug)) }))}
        >
          <Button variant="quiet" icon={ChevronDown} tip="More projects" />
        </Menu>
      )}
      {may("admin") && (
        <Link className="tab" to="/projects/new" aria-label="Add a project" title="Add a project">
          <Plus />
        </Link>
      )}
    </nav>
  );
}

function ProjectTab({
  slug,
  name,
  href,
  isOpen,
}: {
  slug: string;
  name: string;
  href: string;
  isOpen: boolean;
}) {
  const { history } = useRouter();
  return (
    <a
      className="tab"
      href={href}
      aria-current={isOpen || undefined}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        history.push(href);
      }}
    >
      <span className="truncate">{name}</span>
      {slug && <Activity project={slug} />}
    </a>
  );
}

function Activity({ project }: { project: string }) {
  const items = useInboxItems(project).filter(({ account }) => !account);
  const tasks = useActiveTasks((task) => task.project === project && isWorking(task));
  const sessions = useSessions(
    (session) => session.project === project && !session.task && session.state === "working",
  );
  const working = tasks.length + sessions.length;
  const hasFailed = items.some(({ attention }) => attention === "failed");
  return (
    <>
      {working > 0 && (
        <span
          className="dot working"
          role="img"
          aria-label={`${working} working`}
          title={`${working} working`}
        />
      )}
      {items.length > 0 && (
        <span
          className={hasFailed ? "small bad" : "small needs-you"}
          role="img"
          aria-label={`${items.length} in the inbox`}
          title={`${items.length} in the inbox`}
        >
          {items.length}
        </span>
      )}
    </>
  );
}
