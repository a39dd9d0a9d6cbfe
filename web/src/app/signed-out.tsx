import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useConnection } from "@/api/connection";
import type { ApiError } from "@/api/error";
import { codeIn, signIn } from "@/api/sign-in";
import { isDesktop, reloadDesktop } from "@/parts/desktop";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { ErrorText, Sentence } from "@/ui/error-text";
import { TextField, verbatim } from "@/ui/field";
import { Form } from "@/ui/form";

/** An iPhone's home-screen app has storage of its own and opens no links, so a code can be typed. */
export function SignedOut() {
  const refusal = useConnection(({ refusal }) => refusal);
  const [text, setText] = useState("");
  const typed = text.trim();
  const call = useMutation<void, ApiError>({ mutationFn: () => signIn(codeIn(typed) ?? typed) });
  const error = call.isIdle ? refusal : call.error;
  if (isDesktop) {
    return (
      <main className="alone">
        <Empty icon={KeyRound} title="Signed out" text="This window's token has been revoked.">
          <Button variant="primary" onPress={reloadDesktop}>
            Sign in again
          </Button>
        </Empty>
      </main>
    );
  }
  return (
    <main className="alone">
      <Empty icon={KeyRound} title="Sign in with a new link" text="Each link works once, for ten minutes.">
        <ErrorText error={error} />
        {!error?.hint && (
          <p>
            <Sentence text="Run `agentboard` in a terminal, or `agentboard url` to print one. For a phone, open Phone in Settings on your computer." />
          </p>
        )}
        <Form className="sign-in stack" onSubmit={() => typed && !call.isPending && call.mutate()}>
          <TextField
            label="Code or link"
            className="mono"
            {...verbatim}
            autoCorrect="off"
            enterKeyHint="go"
            placeholder="xxxx-xxxx-xxxx"
            value={text}
            onChange={setText}
          />
          <Button type="submit" variant="primary" isDisabled={!typed} isPending={call.isPending}>
            Sign in
          </Button>
        </Form>
      </Empty>
    </main>
  );
}
