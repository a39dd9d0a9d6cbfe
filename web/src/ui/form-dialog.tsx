import type { ReactNode } from "react";
import { Button } from "./button";
import { Dialog, DialogButtons } from "./dialog";
import { ErrorText } from "./error-text";
import { Form } from "./form";

interface Props {
  title: string;
  /** On its button. */
  action: string;
  /** What the button runs. */
  call: { mutate: () => void; isPending: boolean; error: unknown };
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that is one form. A refusal shows under its fields, which keep what was typed. */
export function FormDialog({ title, action, call, onClose, children }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => call.isPending || call.mutate()}>
        {children}
        <ErrorText error={call.error} />
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter" isPending={call.isPending}>
            {action}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
