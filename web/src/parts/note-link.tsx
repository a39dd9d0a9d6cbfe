import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useMay } from "@/api/may";
import { useNotes } from "@/api/queries";
import { notePage, useScope } from "./scope";

/** The page of a note that is missing offers to write it. */
export function NoteLink({ project, id, children }: { project: string; id: string; children: ReactNode }) {
  const notes = useNotes(project).data;
  const note = notes?.find((note) => note.id === id);
  const isMissing = !!notes && !note;
  const missing = useMay()("vault:write") ? `Write the note ${id}` : "This note is not written yet";
  return (
    <Link
      className={isMissing ? "link missing-note" : "link"}
      title={isMissing ? missing : note?.title}
      {...notePage({ project, id }, useScope())}
    >
      {children}
    </Link>
  );
}
