import { createRootRoute, createRoute, createRouter, redirect } from "@tanstack/react-router";
import { useLive } from "@/api/live";
import { filterKeys } from "@/features/board/filter";
import { AddProject } from "@/features/projects/add-project";
import { readStored } from "@/ui/stored";
import { Broken, NotFound } from "./broken";
import { Frame } from "./frame";
import {
  AccountsPage,
  Activity,
  AgentsPage,
  Bin,
  BoardScreen,
  Branches,
  CanvasPage,
  Channels,
  Conductors,
  Conversations,
  FlowPage,
  Flows,
  Groups,
  Hosts,
  InboxScreen,
  Issues,
  Memory,
  NotePage,
  Phone,
  QueueOptions,
  Rules,
  Secrets,
  Servers,
  SessionBoard,
  SessionPage,
  Settings,
  Skills,
  Summary,
  TaskScreen,
  Templates,
  Tokens,
  UsagePage,
} from "./screens";

/** Declares the text parameters that a route takes. */
function text<Key extends string>(...keys: readonly Key[]) {
  return (search: Record<string, unknown>) =>
    Object.fromEntries(keys.filter((key) => search[key]).map((key) => [key, search[key]])) as Partial<
      Record<Key, string>
    >;
}

// `project` is the tab that is open; without it, All is. `why` is a session whose state is being explained.
const root = createRootRoute({ component: Frame, validateSearch: text("project", "why") });
const getParentRoute = () => root;

const routeTree = root.addChildren([
  createRoute({
    getParentRoute,
    path: "/",
    beforeLoad() {
      const last = useLive.getState().projects.find(({ slug }) => slug === readStored<string>("tab"));
      throw redirect({ to: "/board", search: { project: last?.slug }, replace: true });
    },
  }),
  createRoute({
    getParentRoute,
    path: "/inbox",
    component: InboxScreen,
    validateSearch: text("item", "tab", "run", "dialog"),
  }),
  createRoute({
    getParentRoute,
    path: "/board",
    component: BoardScreen,
    validateSearch: text(...filterKeys),
  }),
  createRoute({
    getParentRoute,
    path: "/sessions",
    validateSearch: text("dialog", "group", "show"),
    component: SessionBoard,
  }),
  createRoute({
    getParentRoute,
    path: "/sessions/$id",
    component: SessionPage,
    validateSearch: text("tab"),
  }),
  createRoute({
    getParentRoute,
    path: "/conversations",
    component: Conversations,
    validateSearch: text("q"),
  }),
  createRoute({
    getParentRoute,
    path: "/settings",
    component: Settings,
    validateSearch: text("section", "q"),
  }),
  createRoute({
    getParentRoute,
    path: "/canvas",
    component: CanvasPage,
    validateSearch: text("view", "show", "dialog"),
  }),
  createRoute({ getParentRoute, path: "/flows", component: Flows }),
  createRoute({
    getParentRoute,
    path: "/flows/$name",
    component: FlowPage,
    validateSearch: text("tab", "run", "dialog"),
  }),
  createRoute({ getParentRoute, path: "/settings/secrets", component: Secrets }),
  createRoute({ getParentRoute, path: "/settings/phone", component: Phone }),
  createRoute({ getParentRoute, path: "/settings/tokens", component: Tokens }),
  createRoute({ getParentRoute, path: "/settings/hosts", component: Hosts }),
  createRoute({ getParentRoute, path: "/settings/channels", component: Channels }),
  createRoute({ getParentRoute, path: "/settings/conductors", component: Conductors }),
  createRoute({ getParentRoute, path: "/settings/groups", component: Groups }),
  createRoute({ getParentRoute, path: "/settings/servers", component: Servers }),
  createRoute({ getParentRoute, path: "/settings/skills", component: Skills }),
  createRoute({ getParentRoute, path: "/settings/queue", component: QueueOptions }),
  createRoute({ getParentRoute, path: "/settings/rules", component: Rules }),
  createRoute({ getParentRoute, path: "/settings/templates", component: Templates }),
  createRoute({ getParentRoute, path: "/memory", component: Memory, validateSearch: text("q", "dialog") }),
  createRoute({
    getParentRoute,
    path: "/memory/$project/$id",
    component: NotePage,
    validateSearch: text("from"),
  }),
  createRoute({
    getParentRoute,
    path: "/branches",
    component: Branches,
    validateSearch: text("tab", "commit", "dialog"),
  }),
  createRoute({
    getParentRoute,
    path: "/issues",
    component: Issues,
    validateSearch: text("q", "label", "author", "assignee", "issue"),
  }),
  createRoute({ getParentRoute, path: "/summary", component: Summary }),
  createRoute({ getParentRoute, path: "/bin", component: Bin }),
  createRoute({
    getParentRoute,
    path: "/agents",
    component: AgentsPage,
    validateSearch: text("dialog", "agent", "server", "model", "session"),
  }),
  createRoute({
    getParentRoute,
    path: "/accounts",
    component: AccountsPage,
    validateSearch: text("dialog", "account", "session"),
  }),
  createRoute({ getParentRoute, path: "/usage", component: UsagePage, validateSearch: text("by") }),
  createRoute({ getParentRoute, path: "/activity", component: Activity, validateSearch: text("deed") }),
  createRoute({ getParentRoute, path: "/projects/new", component: AddProject }),
  createRoute({
    getParentRoute,
    path: "/projects/$project/tasks/$id",
    component: TaskScreen,
    validateSearch: text("tab", "run", "from"),
  }),
]);

/** Make it only after signing in, which takes the code out of the address. */
export function makeRouter() {
  return createRouter({
    routeTree,
    defaultErrorComponent: Broken,
    defaultNotFoundComponent: NotFound,
    defaultStructuralSharing: true,
    // The default reads values as JSON, so a search for 404 would become a number.
    parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
    stringifySearch(search) {
      const query = new URLSearchParams(Object.entries(search).filter(([, value]) => value)).toString();
      return query && `?${query.replaceAll("%2F", "/")}`;
    },
  });
}

declare module "@tanstack/react-router" {
  interface Register {
    router: ReturnType<typeof makeRouter>;
  }
}
