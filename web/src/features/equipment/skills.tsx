import "./equipment.css";
import { useMutation } from "@tanstack/react-query";
import { Plus, Sparkles, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Skill } from "@/api/types";
import { useSkills, useSwitching } from "@/parts/equipment";
import { FolderBrowser } from "@/parts/folder-browser";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { DecisionButton } from "@/ui/decision";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { toastError } from "@/ui/toast";
import { Places } from "./places";
import { addSkill, removeSkill } from "./skill-calls";

export default function Skills() {
  const { data: skills, error } = useSkills();
  const [isAdding, setAdding] = useState(false);
  const add = { title: "Add a skill", icon: Plus, run: () => setAdding(true) };
  useCommands([add]);
  return (
    <div className="page wide-page">
      <header>
        <div className="row">
          <h1 className="grow">Skills</h1>
          <Button icon={Plus} onPress={add.run}>
            {add.title}
          </Button>
        </div>
        <p className="muted">
          Attach one from this pool to a project or a group, and each agent that takes skills finds it there.
          Your own are left alone.
        </p>
      </header>
      <ErrorText error={error} />
      {skills?.length === 0 && (
        <Empty icon={Sparkles} title="The pool is empty" text="Add a folder that has a SKILL.md." />
      )}
      {!!skills?.length && (
        <ul className="rows plain-list" aria-label="Skills">
          {skills.map((skill) => (
            <Row key={skill.name} skill={skill} />
          ))}
        </ul>
      )}
      {isAdding && <AddSkill onClose={() => setAdding(false)} />}
    </div>
  );
}

function Row({ skill }: { skill: Skill }) {
  const { name, description, path } = skill;
  const switching = useSwitching();
  const remove = { title: `Remove ${name}`, icon: Trash2, run: () => removeSkill(name).catch(toastError) };
  useCommands([remove]);
  return (
    <li className="equipment stack" aria-label={name}>
      <div className="row">
        <h2 className="grow truncate">{name}</h2>
        <DecisionButton variant="quiet" icon={Trash2} tip={remove.title} onPress={remove.run} />
      </div>
      {description && <p className="sentence">{description}</p>}
      <p className="mono muted sentence">{path}</p>
      <Places kind="skills" item={skill} switching={switching} />
    </li>
  );
}

function AddSkill({ onClose }: { onClose: () => void }) {
  const [folder, setFolder] = useState("");
  const [name, setName] = useState("");
  const add = useMutation({
    mutationFn: () => addSkill({ path: folder || "~", name: name.trim() || null }),
    onSuccess: onClose,
  });
  return (
    <FormDialog title="Add a skill" action="Add" call={add} onClose={onClose}>
      <p className="muted">Its folder, which has a SKILL.md, is copied into the pool.</p>
      <FolderBrowser label="Folder" value={folder} onChange={setFolder} />
      <TextField label="Name" placeholder="The folder's" {...verbatim} value={name} onChange={setName} />
    </FormDialog>
  );
}
