import { Link } from "@tanstack/react-router";
import { Copy, FolderTree, GitBranch, StickyNote } from "lucide-react";
import type { Session } from "@/api/types";
import { PlaceBadges, placeOfSession } from "@/parts/place-badges";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { copyAttachCommand } from "./actions";

/** Its host and sandbox, its group, its own worktree, its place in tmux, and a person's notes. */
export function Facts({ session }: { session: Session }) {
  const { group, worktree, pane, notes, archived, host, sandboxed } = session;
  const project = useScope();
  return (
    <>
      {(host || sandboxed || group || worktree || pane) && (
        <div className="session-facts row wrap">
          <PlaceBadges {...placeOfSession(session)} />
          {group && (
            <Link
              className="chip row"
              to="/sessions"
              search={{ project, group, show: archived ? "archived" : undefined }}
              title={`Show the sessions of the group ${group}`}
            >
              <FolderTree />
              <span className="truncate">{group}</span>
            </Link>
          )}
          {worktree && (
            <span className="chip row" title={`${worktree.path}, whose work lands on ${worktree.target}`}>
              <GitBranch />
              <span className="truncate">Own worktree · {worktree.branch}</span>
            </span>
          )}
          {pane && !host && (
            <Button
              className="chip"
              icon={Copy}
              tip={`Copy ${pane.attach}`}
              onPress={() => copyAttachCommand(session)}
            >
              <span className="truncate">In tmux · {pane.name}</span>
            </Button>
          )}
        </div>
      )}
      {notes && (
        <p className="session-line session-notes muted" role="note" title={notes}>
          <StickyNote />
          <span>{notes}</span>
        </p>
      )}
    </>
  );
}
