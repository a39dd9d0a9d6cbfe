import "./rules.css";
import { X } from "lucide-react";
import { useProjects } from "@/api/live";
import { useRules, useRulesAreOff } from "@/api/queries";
import { useScope } from "@/parts/scope";
import { DecisionButton } from "@/ui/decision";
import { ErrorText, ProblemText } from "@/ui/error-text";
import { reveal } from "@/ui/reveal";
import { toast, toastError } from "@/ui/toast";
import { AddRule } from "./add-rule";
import { changeRules, changeWithUndo } from "./calls";
import { keyOf, type ListedRule, listsIn, nameOf } from "./lists";

export default function Rules() {
  const scope = useScope();
  const projects = useProjects();
  const { data, error } = useRules();
  const areOff = useRulesAreOff();
  const lists = listsIn(scope, projects, data?.rules ?? []);
  return (
    <div className="page">
      <header>
        <h1>Approval rules</h1>
        <p className="muted">
          A request that your rules cover is allowed without asking you. A dangerous one never is.
        </p>
      </header>
      <ErrorText error={error} />
      {areOff && (
        <p className="bad" role="status">
          No rule allows anything until you remove or correct the red rule under Dangerous.
        </p>
      )}
      {data && <AddRule key={scope} lists={lists} listing={data} />}
      {data &&
        lists.map((list) => {
          const rules = data.rules.filter((rule) => keyOf(rule.list) === keyOf(list));
          const name = nameOf(list, projects);
          if (rules.length === 0 && list.kind === "project" && !scope) return null;
          return (
            <section key={keyOf(list)} className="rule-list stack" aria-label={name}>
              <h2 className="sentence">{name}</h2>
              {list.kind === "dangerous" ? (
                <p className="muted">
                  What you add here is red and always asked about, like the kinds that are built in.
                </p>
              ) : (
                rules.length === 0 && <p className="muted">No rules. Add one above.</p>
              )}
              {rules.length > 0 && (
                <ul className="rules plain-list row wrap">
                  {rules.map((rule, index) => (
                    <Rule key={`${index} ${rule.rule}`} {...rule} />
                  ))}
                </ul>
              )}
            </section>
          );
        })}
    </div>
  );
}

function Rule({ list, rule, problem }: ListedRule) {
  const change = { list, remove: [rule] };
  const done = `Removed \`${rule}\`.`;
  // One that does not parse could not be put back.
  const remove = () => (problem ? changeRules(change).then(() => toast(done)) : changeWithUndo(change, done));
  return (
    <li className="rule" data-broken={problem ? "" : undefined}>
      <div className="row">
        <span className={problem ? "grow mono bad" : "grow mono"}>{reveal(rule)}</span>
        <DecisionButton
          variant="quiet"
          icon={X}
          tip={`Remove ${rule}`}
          onPress={() => remove().catch(toastError)}
        />
      </div>
      {problem && <ProblemText problem={problem} />}
    </li>
  );
}
