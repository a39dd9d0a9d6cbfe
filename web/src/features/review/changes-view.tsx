import "./review.css";
import "./code.css";
import { Columns2, FileDiff, History, Rows2 } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import type { Schemas, Task } from "@/api/types";
import { useLastRead } from "@/parts/review-drafts";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Input } from "@/ui/field";
import { count } from "@/ui/format";
import { useIsNarrow } from "@/ui/narrow";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { Comment } from "./comment";
import { Counts } from "./file-header";
import { FileList } from "./file-list";
import { useChanges } from "./queries";
import { useComments } from "./use-comments";
import { useFiles } from "./use-files";

const noFiles: Schemas["FileChange"][] = [];
const fewFiles = 8;

export default function ChangesView({ task, run }: { task: Task; run: string }) {
  const [sinceReview, setSinceReview] = useState(false);
  const [prefersSplit, setSplit] = useStored("split-diff", false);
  const [filter, setFilter] = useState("");
  const isNarrow = useIsNarrow();
  const { data, error } = useChanges(task, run, sinceReview);
  const changes = data?.files ?? noFiles;
  const isOpenToReview = run === task.run?.id && !task.finished;
  const comments = useComments(task, run, isOpenToReview && task.actions.includes("send"));
  const files = useFiles(task, changes, comments.places);
  const shown = useMemo(
    () => files.files.filter(({ change }) => change.path.toLowerCase().includes(filter.trim().toLowerCase())),
    [files.files, filter],
  );

  const [, setLastRead] = useLastRead(task);
  const read = isOpenToReview && data?.to;
  useEffect(() => {
    if (read) setLastRead(read);
  }, [read, setLastRead]);

  const { split, since } = shortcuts.Changes;
  useCommands([
    !isNarrow && { ...split, icon: Columns2, run: () => setSplit(!prefersSplit) },
    data?.reviewed && { ...since, icon: History, run: () => setSinceReview(!sinceReview) },
  ]);

  if (!data) return error ? <ErrorText error={error} /> : <p className="muted">Reading the changes…</p>;
  const total = (field: "added" | "removed") => changes.reduce((sum, change) => sum + change[field], 0);
  const viewed = files.files.filter(({ isViewed }) => isViewed).length;
  const strays = comments.all.filter(({ path }) => changes.every((change) => change.path !== path));

  return (
    <div className="changes stack">
      {(changes.length > 0 || data.reviewed) && (
        <div className="changes-toolbar row wrap">
          <p className="row grow small muted">
            <span>{count(changes.length, "file")}</span>
            <Counts added={total("added")} removed={total("removed")} />
            {viewed > 0 && <span>{viewed.toLocaleString("en")} viewed</span>}
            {comments.canAdd && changes.length > 0 && comments.drafts.length === 0 && viewed === 0 && (
              <span className="truncate">Press a line's number to comment</span>
            )}
          </p>
          {(changes.length > fewFiles || filter) && (
            <Input
              type="search"
              aria-label="Filter files"
              placeholder="Filter files"
              value={filter}
              onChange={setFilter}
            />
          )}
          {data.reviewed && (
            <Button
              variant="quiet"
              icon={History}
              keys={since.keys}
              aria-pressed={sinceReview}
              onPress={() => setSinceReview(!sinceReview)}
            >
              Since my last review
            </Button>
          )}
          {!isNarrow && (
            <div className="layout-switch row">
              {[false, true].map((isSplit) => (
                <Button
                  key={String(isSplit)}
                  variant="quiet"
                  icon={isSplit ? Columns2 : Rows2}
                  keys={split.keys}
                  aria-pressed={prefersSplit === isSplit}
                  onPress={() => setSplit(isSplit)}
                >
                  {isSplit ? "Split" : "Unified"}
                </Button>
              ))}
            </div>
          )}
        </div>
      )}
      <ErrorText error={error} />
      {strays.map((draft) => (
        <Comment
          key={draft.id}
          draft={draft}
          comments={comments}
          apart="That file is not among these changes."
        />
      ))}
      {changes.length === 0 && (
        <Empty
          icon={FileDiff}
          title={sinceReview ? "Nothing new since your review" : "No changes"}
          text="What the agent changes appears here, to read and comment on."
        />
      )}
      {changes.length > 0 && shown.length === 0 && <p className="muted">No file's name has that in it.</p>}
      <FileList
        shown={shown}
        isSplit={prefersSplit && !isNarrow}
        conflicts={data.conflicts ?? []}
        comparison={{ task, from: data.from, to: data.to }}
        files={files}
        comments={comments}
      />
    </div>
  );
}
