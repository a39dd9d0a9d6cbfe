import "./questions.css";
import { useMutation } from "@tanstack/react-query";
import { Check, Flag } from "lucide-react";
import { api, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { Question, Session } from "@/api/types";
import { useCommands } from "@/ui/commands";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { ErrorText } from "@/ui/error-text";
import { reveal } from "@/ui/reveal";
import { TextArea } from "@/ui/text-area";
import { type AnswerDraft as Draft, useAnswerDrafts } from "./reply-drafts";

const blank: Draft = { picked: [], words: "" };

const answerIn = ({ picked, words }: Draft) => [...picked, words.trim()].filter(Boolean).join(", ");

/** Whether the number keys pick options, and so cannot do anything else. */
export function takesNumberKeys(session: Session | undefined): boolean {
  return session?.questions.length === 1 && !!session.questions[0]?.options.length;
}

/** What a session asks, with its options. */
export function Questions({ session, replyKey }: { session: Session; replyKey: string }) {
  const { id, agent, questions } = session;
  const mayAnswer = useMay()("approvals:answer");
  const [drafts, setDrafts] = useAnswerDrafts(replyKey);
  const draftOf = ({ text }: Question) => (Object.hasOwn(drafts, text) && drafts[text]) || blank;
  const answer = useMutation({
    mutationKey: ["answer"],
    mutationFn(answers: string[]) {
      const replies = questions.map(({ text }, index) => ({ question: text, answer: answers[index] ?? "" }));
      return ok(api.POST("/api/sessions/{id}/answers", { params: { path: { id } }, body: { replies } }));
    },
    onSuccess: () => setDrafts(undefined),
  });
  // The same question may be asked again, so an answer starts the moment anew too.
  const isInert = !useHasSettled(JSON.stringify([id, questions, answer.submittedAt]), !answer.isPending);
  const [only] = questions.length === 1 ? questions : [];
  const isOneClick = !!only && !only.multiple;
  const answers = questions.map((question) => answerIn(draftOf(question)));
  const isComplete = answers.every(Boolean);
  const submit = () => isComplete && !isInert && answer.mutate(answers);

  const change = (question: Question, draft: Draft) => setDrafts({ ...drafts, [question.text]: draft });
  function pick(question: Question, label: string) {
    if (isOneClick) return answer.mutate([label]);
    if (!question.multiple) return change(question, { picked: [label], words: "" });
    const { picked, words } = draftOf(question);
    const labels = question.options.map((option) => option.label);
    change(question, { picked: labels.filter((it) => picked.includes(it) !== (it === label)), words });
  }
  const keysOf = (index: number) => (only && index < 9 ? `${index + 1}` : undefined);
  useCommands(
    !mayAnswer
      ? []
      : [
          ...(only?.options ?? []).map(({ label }, index) => ({
            title: `${isOneClick ? "Answer" : "Pick"} “${label}”`,
            keys: keysOf(index),
            icon: Flag,
            isInert,
            run: () => only && pick(only, label),
          })),
          isComplete && { title: "Send the answer", icon: Check, run: submit },
        ],
  );

  return (
    <section className="questions panel stack" aria-label="Question">
      <p className="row needs-you">
        <Flag />
        {agent} asks
      </p>
      {questions.map((question) => {
        const { picked, words } = draftOf(question);
        return (
          <fieldset key={question.text} className="stack" disabled={!mayAnswer}>
            <legend className="sentence">
              {question.header && <span className="chip">{question.header}</span>} {reveal(question.text)}
              {question.multiple && <span className="muted"> Pick any number.</span>}
            </legend>
            {question.options.map(({ label, description }, index) => (
              <DecisionButton
                key={label}
                className="choice"
                aria-pressed={isOneClick ? undefined : picked.includes(label)}
                isPending={isInert}
                onPress={() => pick(question, label)}
              >
                {only && <kbd aria-hidden>{keysOf(index)}</kbd>}
                <span className="grow">
                  {reveal(label)} {description && <span className="muted">{reveal(description)}</span>}
                </span>
                {picked.includes(label) && <Check />}
              </DecisionButton>
            ))}
            {mayAnswer && (
              <TextArea
                aria-label="Your own answer"
                placeholder={question.options.length > 0 ? "Or answer in your own words" : "Your answer"}
                value={words}
                onChange={(words) => change(question, { picked: question.multiple ? picked : [], words })}
                onSubmit={submit}
              />
            )}
          </fieldset>
        );
      })}
      <ErrorText error={answer.error} />
      {mayAnswer && (!isOneClick || isComplete) && (
        <div>
          <DecisionButton variant="primary" isDisabled={!isComplete} isPending={isInert} onPress={submit}>
            {only ? "Send the answer" : "Send the answers"}
          </DecisionButton>
        </div>
      )}
    </section>
  );
}
