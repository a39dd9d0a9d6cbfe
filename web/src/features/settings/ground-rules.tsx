import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { queryClient, useAgents } from "@/api/queries";
import { Button } from "@/ui/button";
import { ErrorText, ProblemText } from "@/ui/error-text";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { toast } from "@/ui/toast";

export function GroundRules() {
  const agents = useAgents().data?.filter(({ installed }) => installed) ?? [];
  // An agent that is installed adds a file.
  const queryKey = ["ground rules", agents.map(({ name }) => name)];
  const { data, error } = useQuery({ queryKey, queryFn: () => ok(api.GET("/api/ground-rules")) });
  const [draft, setDraft] = useStored<string | undefined>("draft:ground-rules", undefined);
  const text = draft ?? data?.text ?? "";
  const save = useMutation({
    async mutationFn(text: string) {
      const saved = await ok(api.PUT("/api/ground-rules", { body: { text } }));
      queryClient.setQueryData(queryKey, saved);
      setDraft((now) => (now === text ? undefined : now));
      toast(
        saved.files?.some(({ problem }) => problem)
          ? "Saved the ground rules, but not every agent has them."
          : "Saved the ground rules.",
      );
    },
  });
  const submit = () => data && !save.isPending && save.mutate(text);

  return (
    <section className="stack" aria-label="Ground rules">
      <p className="muted">
        Written once, into a marked block of each agent's instructions. The rest of the file stays as it is.
      </p>
      <TextArea
        aria-label="Ground rules"
        placeholder="For example: run the tests before you say that something is done."
        long
        rows={8}
        disabled={!data}
        value={text}
        onChange={setDraft}
        onSubmit={submit}
      />
      <ErrorText error={error ?? save.error} />
      <div className="row">
        <Button
          variant={draft === undefined ? "plain" : "primary"}
          keys={shortcuts.Writing.save.keys}
          isDisabled={!data}
          isPending={save.isPending}
          onPress={submit}
        >
          Save the rules
        </Button>
        {draft !== undefined && (
          <Button variant="quiet" onPress={() => setDraft(undefined)}>
            Undo my changes
          </Button>
        )}
      </div>
      {!!data?.files?.length && (
        <ul className="rows plain-list" aria-label="Where they go">
          {data.files.map(({ agent, path, problem }) => (
            <li key={agent}>
              <p className="row wrap">
                {agents.find(({ name }) => name === agent)?.label ?? agent}
                <span className={path ? "sentence mono muted" : "muted"}>
                  {path ?? "In each task's prompt"}
                </span>
              </p>
              {problem && <ProblemText problem={problem} />}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
