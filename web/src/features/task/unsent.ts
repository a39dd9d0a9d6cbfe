import type { Task } from "@/api/types";
import { asText, isWritten, useDrafts } from "@/parts/review-drafts";
import { formDraftKey } from "@/parts/task-form-request";
import type { TaskIdentity } from "@/parts/task-identity";
import { useStored } from "@/ui/stored";
import { useCommentDraft } from "./comment-box";
import { useDescriptionDraft } from "./description";
import { useFollowUpDraft, useOverrideDraft } from "./dialogs";
import { useRemarkDraft } from "./remarks";
import { useSubtaskDraft } from "./subtasks";

/** All that is being written on a task, as one text. */
export function useUnsent(task: TaskIdentity) {
  const description = useDescriptionDraft(task);
  const [form, setForm] = useStored<Partial<Task> | undefined>(formDraftKey(task), undefined);
  const [comment, setComment] = useCommentDraft(task);
  const [followUp, setFollowUp] = useFollowUpDraft(task);
  const [override, setOverride] = useOverrideDraft(task);
  const [lines, setLines] = useDrafts(task);
  const [remark, setRemark] = useRemarkDraft(task);
  const [subtask, setSubtask] = useSubtaskDraft(task);
  const texts = [
    form?.title,
    form?.description,
    description.draft?.text,
    comment,
    followUp,
    override,
    remark,
    subtask,
    ...lines.filter(isWritten).map(asText),
  ];
  return {
    unsent: texts.filter(Boolean).join("\n\n"),
    forget() {
      for (const set of [
        description.setDraft,
        setForm,
        setComment,
        setFollowUp,
        setOverride,
        setRemark,
        setSubtask,
        setLines,
      ])
        set(undefined);
    },
  };
}
