import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Copyable } from "@/ui/copyable";
import { Dialog, DialogButtons } from "@/ui/dialog";

interface Props {
  title: string;
  what: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
}

export function ShownOnce({ title, what, secret, onClose, children }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <Copyable text={secret} what={what} />
      <DialogButtons>
        <Button onPress={onClose}>Done</Button>
      </DialogButtons>
    </Dialog>
  );
}
