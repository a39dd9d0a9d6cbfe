import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { refetchRepository } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Checkbox } from "@/ui/field";
import { size } from "@/ui/format";
import { toast } from "@/ui/toast";

type Leftover = Schemas["Leftover"];

/** Only what is ticked here goes, and the daemon looks at each again first. */
export function CleanUp({ project, onClose }: { project: string; onClose: () => void }) {
  const params = { query: { project } };
  const survey = useQuery({
    queryKey: ["leftovers", project],
    queryFn: () => ok(api.GET("/api/clean", { params })),
    // An earlier look must never stand in for this one.
    gcTime: 0,
  });
  const [kept, setKept] = useState<string[]>([]);
  const clean = useMutation({
    async mutationFn(chosen: Leftover[]) {
      const tasks = chosen.map(({ task }) => ({ project, id: task }));
      const after = await ok(api.POST("/api/clean", { params, body: { tasks } }));
      void refetchRepository(project);
      const gone = after.filter(({ removed }) => removed);
      if (gone.length > 0) toast(`Removed ${inWords(gone)}.`);
      const stayed = after.filter(({ task, removed }) => !removed && tasks.some(({ id }) => id === task));
      if (stayed.length === 0) return onClose();
      await survey.refetch();
      throw new Error(
        `Not removed, since it is no longer safe: ${stayed.map(({ branch }) => branch).join(", ")}.`,
      );
    },
  });
  const safe = survey.data?.filter(({ safe }) => safe) ?? [];
  const staying = survey.data?.filter(({ safe }) => !safe) ?? [];
  const chosen = safe.filter(({ task }) => !kept.includes(task));
  const hasSettled = useHasSettled(safe.map(({ task }) => task).join(), !!survey.data);

  return (
    <Dialog wide title="Clean up" onClose={onClose}>
      <p className="muted" role="status">
        {survey.isPending
          ? "Looking at each task's branch and worktree…"
          : survey.data && safe.length === 0
            ? "Nothing can be removed."
            : "A task's branch and worktree can go once its target has all their work. Your own branches stay."}
      </p>
      {safe.length > 0 && (
        <section className="branch-group">
          <h3>Can go</h3>
          <ul className="leftovers rows plain-list" aria-label="Can go">
            {safe.map((leftover) => (
              <li key={leftover.task}>
                <Checkbox
                  checked={!kept.includes(leftover.task)}
                  onChange={(goes) =>
                    setKept(goes ? kept.filter((id) => id !== leftover.task) : [...kept, leftover.task])
                  }
                >
                  <Described {...leftover} />
                </Checkbox>
              </li>
            ))}
          </ul>
        </section>
      )}
      {staying.length > 0 && (
        <section className="branch-group">
          <h3>Stays</h3>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls the dialog from here */}
          <ul className="leftovers rows plain-list" aria-label="Stays" tabIndex={0}>
            {staying.map((leftover) => (
              <li key={leftover.worktree ?? leftover.task} className="row">
                <Described {...leftover} />
              </li>
            ))}
          </ul>
        </section>
      )}
      <div className="dialog-footer">
        <ErrorText error={survey.error ?? clean.error} />
        <DialogButtons>
          <Button onPress={onClose}>Cancel</Button>
          <DecisionButton
            variant="danger"
            isDisabled={chosen.length === 0}
            isPending={!hasSettled || clean.isPending}
            onPress={() => clean.mutate(chosen)}
          >
            Remove {chosen.length > 0 && inWords(chosen)}
          </DecisionButton>
        </DialogButtons>
      </div>
    </Dialog>
  );
}

function Described({ task, branch, worktree, bytes, reason }: Leftover) {
  return (
    <>
      <span className="leftover grow">
        <span className="mono sentence">{branch || task}</span>
        <span className="small muted">
          <Sentence text={reason} />
        </span>
      </span>
      <span className="fixed small muted" title={worktree ?? undefined}>
        {worktree ? size(bytes) : "No worktree"}
      </span>
    </>
  );
}

function inWords(leftovers: Leftover[]): string {
  const bytes = leftovers.reduce((sum, leftover) => sum + leftover.bytes, 0);
  const branches = leftovers.length === 1 ? "1 branch" : `${leftovers.length} branches`;
  return bytes > 0 ? `${branches} and ${size(bytes)}` : branches;
}
