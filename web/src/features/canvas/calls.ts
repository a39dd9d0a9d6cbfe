import { queryOptions, replaceEqualDeep } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { canvasQuery, queryClient } from "@/api/queries";
import type { Schemas } from "@/api/types";

type Canvas = Schemas["Canvas"];

export function canvasOf(project: string | undefined) {
  return queryOptions({
    queryKey: [canvasQuery, project],
    queryFn: () => ok(api.GET("/api/canvas", { params: { query: { project } } })),
    // An answer can be older than one that overtook it.
    structuralSharing: (old, now) =>
      old && (old as Canvas).revision > (now as Canvas).revision ? old : replaceEqualDeep(old, now),
    // It opens where it was last looked at, in any window.
    gcTime: 0,
  });
}

let last: Promise<unknown> = Promise.resolve();

/** A window's changes arrive in the order in which they were made. */
function inOrder<T>(call: () => Promise<T>): Promise<T> {
  const next = last.then(call);
  last = next.catch(() => {});
  return next;
}

export function changeCanvas(project: string | undefined, body: Schemas["CanvasChange"]) {
  return inOrder(async () => {
    const canvas = await ok(
      api.PATCH("/api/canvas", { params: { query: { project } }, body, keepalive: !body.places }),
    );
    queryClient.setQueryData(canvasOf(project).queryKey, (old) => old && canvas);
  });
}

export function addSticky(project: string | undefined) {
  return inOrder(() => ok(api.POST("/api/canvas/stickies", { body: { project } })));
}

export function writeSticky({ id, project, text }: Schemas["Sticky"], previous?: string) {
  return inOrder(async () => {
    await ok(
      api.PUT("/api/canvas/stickies/{id}", { params: { path: { id } }, body: { text, project, previous } }),
    );
    await queryClient.invalidateQueries({ queryKey: [canvasQuery] });
  });
}

export function removeSticky(id: string) {
  return inOrder(() => ok(api.DELETE("/api/canvas/stickies/{id}", { params: { path: { id } } })));
}

export function changeSideBars(body: Schemas["SideBarsChange"]) {
  return inOrder(() => ok(api.PATCH("/api/side-bars", { body })));
}
