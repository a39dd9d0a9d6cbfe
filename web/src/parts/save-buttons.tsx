import { Button } from "@/ui/button";
import { shortcuts } from "@/ui/shortcuts";

interface Props {
  /** Someone else has changed the text since this edit began. */
  wasChanged: boolean;
  isPending: boolean;
  onCancel: () => void;
  onSave: () => void;
}

/** The end of an edit. Replacing another's change takes a press, never the shortcut. */
export function SaveButtons({ wasChanged, isPending, onCancel, onSave }: Props) {
  const keys = wasChanged ? undefined : shortcuts.Writing.save.keys;
  return (
    <>
      <Button onPress={onCancel}>Cancel</Button>
      <Button variant="primary" keys={keys} isPending={isPending} onPress={onSave}>
        {wasChanged ? "Replace it with mine" : "Save"}
      </Button>
    </>
  );
}
