import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useNotes } from "@/api/queries";
import { notePage, useScope } from "./scope";

/** The page of a note that is missing offers to write it. */
export function NoteLink({ project, id, children }: { project: string; id: string; children: ReactNode }) {
  const notes = useNotes(project).data;
  const note = notes?.find((note) => note.id === id);
  const isMissing = !!notes && !note;
  return (
    <Link
      className={isMissing ? "link missing-note" : "link"}
      title={isMissing ? `Write the note ${id}` : note?.title}
      {...notePage({ project, id }, useScope())}
    >
      {children}
    </Link>
  );
}
