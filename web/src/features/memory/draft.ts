import { useStored } from "@/ui/stored";

export interface NoteName {
  project: string;
  id: string;
}

export interface Draft {
  /** Only if it was changed, so that a draft never brings back an old one. */
  title?: string;
  body: string;
  /** The body that the edit started from. */
  previous: string;
  summary?: string;
}

/** A note is being edited for as long as there is a draft. */
export function useNoteDraft({ project, id }: NoteName) {
  return useStored<Draft | undefined>(`draft:note:${project}/${id}`, undefined);
}
