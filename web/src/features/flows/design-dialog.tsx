import { useMutation } from "@tanstack/react-query";

import { api, ok } from "@/api/client";
import { TextDiff } from "@/parts/text-diff";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { useDraft } from "@/ui/stored";
import { TextAreaField } from "@/ui/text-area";
import type { Draft } from "./draft";
import { Explanation } from "./explanation";

interface Props {
  name: string;
  draft: Draft;
  /** The draft's text. */
  current: string;
  onAccept: (text: string) => void;
  onClose: () => void;
}

/** What is accepted is a draft like any other, and runs nothing until it is saved. */
export function DesignDialog({ name, draft, current, onAccept, onClose }: Props) {
  const [description, setDescription] = useDraft(`flow-design:${name}`);
  const design = useMutation({
    mutationFn: () => ok(api.POST("/api/flow-designs", { body: { description, draft } })),
  });
  const designed = design.data;
  const ask = () => design.isPending || design.mutate();
  return (
    <Dialog wide title="Design with AI" onClose={onClose}>
      <TextAreaField
        label="What should it do?"
        hint="A model of one of your agents gets this, the flow, and the names of your projects, channels and secrets."
        placeholder="Every night, run the tests. If they fail, have an agent fix them and open a pull request."
        autoFocus
        value={description}
        onChange={setDescription}
        onSubmit={ask}
      />
      <ErrorText error={design.error} />
      {design.isPending && (
        <p role="status" className="muted">
          Asking. This can take a minute.
        </p>
      )}
      {designed && <Explanation checked={designed} />}
      {designed && <TextDiff from={current} to={designed.text} />}
      <DialogButtons>
        <Button variant={designed ? "plain" : "primary"} isPending={design.isPending} onPress={ask}>
          {designed ? "Ask again" : "Design"}
        </Button>
        {designed && (
          <Button variant="primary" onPress={() => [onAccept(designed.text), setDescription(""), onClose()]}>
            Accept
          </Button>
        )}
      </DialogButtons>
    </Dialog>
  );
}
