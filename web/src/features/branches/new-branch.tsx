import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ofProject, ok } from "@/api/client";
import { refetchRepository } from "@/api/queries";
import { BranchField } from "@/parts/branch-field";
import { switchCheckout } from "@/parts/checkout";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { toast, toastError } from "@/ui/toast";

interface Props {
  project: string;
  base: string | undefined;
  from: string;
  onClose: () => void;
}

export function NewBranch({ project, base, from: given, onClose }: Props) {
  const [name, setName] = useState("");
  const [from, setFrom] = useState(given);
  const create = useMutation({
    mutationFn: (body: { name: string; from: string | null }) =>
      ok(api.POST("/api/projects/{project}/branches", { params: ofProject(project), body })),
    onSuccess(_, { name }) {
      void refetchRepository(project);
      onClose();
      toast(`Made the branch \`${name}\`.`, {
        title: "Switch to it",
        run: () => switchCheckout(project, name).catch(toastError),
      });
    },
  });
  return (
    <Dialog title="New branch" onClose={onClose}>
      <Form
        onSubmit={() => create.isPending || create.mutate({ name: name.trim(), from: from.trim() || null })}
      >
        <div className="pairs">
          <TextField
            label="Name"
            required
            autoFocus
            spellCheck={false}
            autoCapitalize="off"
            value={name}
            onChange={setName}
          />
          <BranchField label="From" project={project} placeholder={base} value={from} onChange={setFrom} />
        </div>
        <ErrorText error={create.error} />
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter" isPending={create.isPending}>
            Create
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
