/** A sentence from the daemon, in which `backticks` mark code. */
export function Sentence({ text }: { text: string }) {
  const parts = text.split(/`([^`]+)`/);
  return (
    <span className="sentence">
      {parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </span>
  );
}

/** What failed and, if the error has a `hint`, what to try next. */
export function ErrorMessage({ error }: { error: unknown }) {
  const message = error instanceof Error ? error.message : String(error);
  const hint = error instanceof Error && "hint" in error ? error.hint : undefined;
  return (
    <>
      <p className="bad">
        <Sentence text={message} />
      </p>
      {typeof hint === "string" && (
        <p className="muted">
          <Sentence text={hint} />
        </p>
      )}
    </>
  );
}

/** A problem that the daemon reports as part of something, rather than as a refusal. */
export function ProblemText({ problem }: { problem: { error: string; hint?: string | null } }) {
  return <ErrorMessage error={Object.assign(new Error(problem.error), { hint: problem.hint })} />;
}

/** An error in place, announced when it appears. Renders nothing without one. */
export function ErrorText({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <div role="alert">
      <ErrorMessage error={error} />
    </div>
  );
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
