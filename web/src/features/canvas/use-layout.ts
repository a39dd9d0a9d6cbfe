// A canvas's things and where they are: what the daemon has, under this window's changes that are on their way.

import { useEffect, useMemo, useState } from "react";
import { api, ok } from "@/api/client";
import { caughtUp } from "@/api/connection";
import { hasKind } from "@/api/error";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import type { Schemas } from "@/api/types";
import { toastError } from "@/ui/toast";
import { changeCanvas } from "./calls";
import { layOut, onCanvas } from "./geometry";
import { type Contents, cardOf, merged, type Places, placesOf, spacing, thingsOf } from "./things";

/** A group that is being renamed, or a card on its way to another, is without a place for a moment. */
const settlingMilliseconds = 800;

interface Edit {
  places: Places;
  /** The sessions that change groups. */
  groups?: Record<string, string | null>;
}

export function useLayout(project: string | undefined, canvas: Schemas["Canvas"]) {
  const [pending, setPending] = useState<Edit[]>([]);
  // As text, so that only what bears on places lays them out again.
  const live = useLive(({ sessions, groups }) => {
    const shown = [...sessions.values()].filter((it) => !it.archived && (!project || it.project === project));
    const cards = shown
      .sort((a, b) => a.created.localeCompare(b.created) || a.id.localeCompare(b.id))
      .map(cardOf);
    return JSON.stringify({ cards, groups: groups.map(({ name }) => name) });
  });

  const layout = useMemo(() => {
    const { cards, groups } = JSON.parse(live) as Pick<Contents, "cards" | "groups">;
    const regrouped: Edit["groups"] = Object.assign({}, ...pending.map(({ groups }) => groups));
    const contents = {
      cards: cards.map((card) =>
        regrouped && card.id in regrouped ? { ...card, group: regrouped[card.id] } : card,
      ),
      stickies: canvas.stickies.map(({ id }) => id),
      groups,
      showsAllGroups: !project,
    };
    const things = thingsOf(contents, pending.map(({ places }) => places).reduce(merged, canvas.places));
    const { boxes, found } = layOut(things, spacing);
    const unsaved =
      found.size > 0 &&
      placesOf(
        things.filter(({ key }) => found.has(key)),
        boxes,
      );
    return { things, boxes, whole: onCanvas(things, boxes), unsaved };
  }, [live, canvas.stickies, canvas.places, pending, project]);

  const maySave = useMay()("tasks:control");
  const { unsaved } = layout;
  const basedOn = canvas.revision;
  useEffect(() => {
    if (!maySave || !unsaved || pending.length > 0) return;
    // If it fails, they are worked out again next time.
    const timer = setTimeout(
      () => changeCanvas(project, { places: unsaved, basedOn }).catch(() => {}),
      settlingMilliseconds,
    );
    return () => clearTimeout(timer);
  }, [maySave, unsaved, basedOn, pending, project]);

  /** Shows at once, and is taken back if it is refused. Says whether it was saved. */
  async function edit({ places, groups = {} }: Edit) {
    // What has no saved place would otherwise slide into the room that this leaves.
    const shown = { places: merged(unsaved || {}, places), groups };
    setPending((others) => [...others, shown]);
    try {
      if (unsaved) await changeCanvas(project, { places: unsaved, basedOn });
      for (const [id, group] of Object.entries(groups))
        await ok(api.PATCH("/api/sessions/{id}", { params: { path: { id } }, body: { group } }));
      await changeCanvas(project, { places });
      // A card's group comes with its session's push.
      if (Object.keys(groups).length > 0) await caughtUp();
      return true;
    } catch (error) {
      toastError(
        hasKind(error, "away")
          ? new Error("That change was not saved, because agentboard is not answering.")
          : error,
      );
      return false;
    } finally {
      // The query tells its readers in a later task than this one.
      setTimeout(() => setPending((all) => all.filter((other) => other !== shown)));
    }
  }
  return { ...layout, edit };
}

export type CanvasLayout = ReturnType<typeof useLayout>;
