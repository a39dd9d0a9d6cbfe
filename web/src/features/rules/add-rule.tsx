import { useMutation } from "@tanstack/react-query";
import { ListChecks, Plus } from "lucide-react";
import { useRef, useState } from "react";
import { useProjects } from "@/api/live";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Field, Input, Select } from "@/ui/field";
import { Form } from "@/ui/form";
import { count } from "@/ui/format";
import { useDraft } from "@/ui/stored";
import { toastError } from "@/ui/toast";
import { changeRules, changeWithUndo } from "./calls";
import { keyOf, nameOf, type RuleList } from "./lists";

const syntax =
  "`git status` is that command alone, and `npm test *` takes any arguments. For files and tools: `edit: src/**`, `read: docs/*`, `tool: WebFetch`. Every part of a chain must be allowed.";

const dangerousSyntax =
  "`make deploy` marks any command line that holds both words, in any order. For files: `read: keys/**`, `edit: infra/**`.";

export function AddRule({ lists, listing }: { lists: RuleList[]; listing: Schemas["RuleListing"] }) {
  const projects = useProjects();
  const [text, setText] = useDraft("rule");
  const [chosen, choose] = useState<RuleList>();
  const list = chosen ?? lists[0] ?? { kind: "everywhere" };
  // A folder's list goes with its last rule, and the next rule must not land in a wider one.
  const choices = lists.some((it) => keyOf(it) === keyOf(list)) ? lists : [...lists, list];
  const input = useRef<HTMLInputElement>(null);
  const add = useMutation({
    mutationFn: (sent: string) => changeRules({ list, add: [sent.trim()] }),
    onSuccess: (_, sent) => setText((now) => (now === sent ? "" : now)),
  });

  const held = listing.rules.filter((it) => keyOf(it.list) === keyOf(list)).map(({ rule }) => rule);
  // Only those that are new, so that an undo leaves the person's own.
  const lacking = listing.readAndTest.filter((rule) => !held.includes(rule));
  const isDangerous = list.kind === "dangerous";
  const offersSet = !isDangerous && lacking.length > 0;
  const addSet = () =>
    changeWithUndo({ list, add: lacking }, `Added ${count(lacking.length, "rule")}.`).catch(toastError);
  useCommands([
    { title: "Add a rule", icon: Plus, run: () => input.current?.focus() },
    offersSet && { title: "Allow commands that read or test", icon: ListChecks, run: addSet },
  ]);

  return (
    <Form aria-label="Add a rule" onSubmit={() => text.trim() && !add.isPending && add.mutate(text)}>
      <Field label="New rule" hint={<Sentence text={isDangerous ? dangerousSyntax : syntax} />}>
        {(control) => (
          <div className="new-rule row wrap">
            <Input
              {...control}
              ref={input}
              className="mono"
              placeholder={isDangerous ? "make deploy" : "npm test *"}
              spellCheck={false}
              autoCapitalize="off"
              value={text}
              onChange={setText}
            />
            <Select
              aria-label="List"
              value={keyOf(list)}
              options={choices.map((it) => ({ value: keyOf(it), label: nameOf(it, projects) }))}
              onChange={(key) => choose(choices.find((it) => keyOf(it) === key))}
            />
            <Button
              type="submit"
              variant={text.trim() ? "primary" : "plain"}
              isDisabled={!text.trim()}
              isPending={add.isPending}
            >
              Add
            </Button>
          </div>
        )}
      </Field>
      <ErrorText error={add.error} />
      {offersSet && (
        <div className="rule-set panel row">
          <details className="fold grow">
            <summary>{count(lacking.length, "rule")} for commands that only read or test</summary>
            <p className="small muted">A test runs the agent's code as you.</p>
            <Sentence text={lacking.map((rule) => `\`${rule}\``).join(" ")} />
          </details>
          <Button icon={ListChecks} tip={nameOf(list, projects)} onPress={addSet}>
            Add the set
          </Button>
        </div>
      )}
    </Form>
  );
}
