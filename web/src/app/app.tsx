import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { KeyRound, Unplug } from "lucide-react";
import { useState } from "react";
import { useConnection } from "@/api/connection";
import { queryClient } from "@/api/queries";
import { Empty } from "@/ui/empty";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Toasts } from "@/ui/toast";
import { makeRouter } from "./router";

export function App() {
  const { status, loaded, refusal } = useConnection();
  if (status === "signed_out") {
    return (
      <main className="alone">
        <Empty icon={KeyRound} title="Sign in with a new link" text="Each link works once, for ten minutes.">
          {refusal ? (
            <ErrorText error={refusal} />
          ) : (
            <Sentence text="Run `agentboard` in a terminal, or `agentboard url` to print one." />
          )}
        </Empty>
      </main>
    );
  }
  if (loaded) return <SignedIn />;
  return (
    status === "away" && (
      <main className="alone">
        <Empty
          icon={Unplug}
          title="Cannot reach agentboard"
          text="Still trying. If it is behind a proxy, that must let WebSockets through."
        />
      </main>
    )
  );
}

function SignedIn() {
  const [router] = useState(makeRouter);
  return (
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
      <Toasts />
    </QueryClientProvider>
  );
}
