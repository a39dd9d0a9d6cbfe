import type { Schemas } from "@/api/types";
import { Sentence } from "@/ui/error-text";

export function Explanation({ checked: { problems, explanation } }: { checked: Schemas["CheckedFlow"] }) {
  const sections = {
    "What will happen": explanation.happens,
    "What may fail": explanation.risks,
    "How to improve it": explanation.advice,
  };
  return (
    <>
      {problems.length > 0 && <h2>Why it cannot run</h2>}
      <Problems problems={problems} />
      {Object.entries(sections).map(
        ([heading, sentences]) =>
          sentences.length > 0 && (
            <section key={heading} className="flow-explained" aria-label={heading}>
              <h2>{heading}</h2>
              <ul>
                {sentences.map((text, index) => (
                  <li key={index}>
                    <Sentence text={text} />
                  </li>
                ))}
              </ul>
            </section>
          ),
      )}
    </>
  );
}

/** With `unnamed`, it is clear whose they are. */
export function Problems({ problems, unnamed }: { problems: Schemas["FlowProblem"][]; unnamed?: boolean }) {
  return problems.map(({ at, text }, index) => (
    <p key={index} className="small bad">
      <Sentence text={at && !unnamed ? `${at}: ${text}` : text} />
    </p>
  ));
}
