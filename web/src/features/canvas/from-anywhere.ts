// What leads to the canvas, or adds to it, from any screen.

import { useLocation, useNavigate } from "@tanstack/react-router";
import { Bot, FolderPlus, Network, PanelLeft, SquareTerminal, StickyNote } from "lucide-react";
import { api, ok } from "@/api/client";
import { expectSession, useLive } from "@/api/live";
import { useMay } from "@/api/may";
import { useAgents } from "@/api/queries";
import { inherited } from "@/parts/group-names";
import { isInFolder } from "@/parts/paths";
import { useScope, useTargetProject } from "@/parts/scope";
import { holdKeys, takeHeldKeys } from "@/parts/type-ahead";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";
import { useAttention } from "./attention";
import { addSticky, changeSideBars } from "./calls";

const keys = shortcuts.Anywhere;

/** Opens the canvas at one of its things. */
export function useShow() {
  const navigate = useNavigate();
  const project = useScope();
  return (show: string) =>
    navigate({ to: "/canvas", search: { project, show }, replace: location.search.includes("show=") });
}

/** `group` is where a card goes. Without one, it joins what is selected. */
export function useAdding(group?: string) {
  const navigate = useNavigate();
  const scope = useScope();
  const [target] = useTargetProject();
  const show = useShow();
  const may = useMay();
  const agents = useAgents().data;
  const has = (agent: string) => agents?.some(({ name, installed }) => name === agent && installed);
  function typeIn(key: string) {
    useAttention.setState({ typing: key });
    return show(key);
  }

  async function addCard(agent: string) {
    const name = group ?? useAttention.getState().group;
    const { groups } = useLive.getState();
    // On a project's tab, a folder outside it would put the card out of sight.
    const groupDir = name && inherited(groups, name, "dir");
    const fitsTab = groupDir && (!scope || !target?.path || isInFolder(groupDir, target.path));
    const dir = fitsTab ? null : (target?.path ?? (await ok(api.GET("/api/folders"))).path);
    const body = { agent, group: name, dir };
    const { id, project } = expectSession(await ok(api.POST("/api/sessions", { body })));
    if (!scope || project === scope) return typeIn(`card:${id}`);
    useAttention.setState({ typing: `card:${id}` });
    await navigate({ to: "/canvas", search: { show: `card:${id}` } });
  }
  const typingAhead = (add: () => Promise<void>) => () => {
    holdKeys();
    add().catch((error) => {
      takeHeldKeys();
      toastError(error);
    });
  };
  const card = (agent: string) => typingAhead(() => addCard(agent));
  const note = typingAhead(async () => typeIn(`sticky:${(await addSticky(scope)).id}`));
  return {
    cards: !may("sessions:control")
      ? []
      : [
          has("claude") && { ...keys.newClaude, icon: Bot, run: card("claude") },
          has("codex") && { ...keys.newCodex, icon: Bot, run: card("codex") },
          has("gemini") && { ...keys.newGemini, icon: Bot, run: card("gemini") },
          { ...keys.newShell, icon: SquareTerminal, run: card("shell") },
        ].filter((entry) => !!entry),
    others: [
      may("tasks:control") && { ...keys.newNote, icon: StickyNote, run: note },
      may("admin") && {
        ...keys.newGroup,
        icon: FolderPlus,
        run: () => navigate({ to: "/canvas", search: { project: scope, dialog: "group" } }),
      },
    ].filter((entry) => !!entry),
  };
}

export function useCanvasCommands() {
  const navigate = useNavigate();
  const project = useScope();
  const isOnCanvas = useLocation({ select: ({ pathname }) => pathname === "/canvas" });
  const { cards, others } = useAdding();
  const may = useMay();

  async function toggleAgentList() {
    const panel = useLive.getState().sideBars?.panels.find(({ name }) => name === "agents");
    const hidden = isOnCanvas && !panel?.hidden && !panel?.collapsed;
    useAttention.setState({ wantsAgentList: !hidden });
    if (!isOnCanvas) await navigate({ to: "/canvas", search: { project } });
    await changeSideBars({ do: "hide", panel: "agents", hidden });
    await changeSideBars({ do: "collapse", panel: "agents", collapsed: false });
  }
  return [
    {
      ...keys.diagram,
      icon: Network,
      run: () => navigate({ to: "/canvas", search: { project, view: "diagram" } }),
    },
    may("tasks:control") && {
      ...keys.agentList,
      icon: PanelLeft,
      run: () => void toggleAgentList().catch(toastError),
    },
    ...cards,
    ...others,
  ];
}
