import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { Unplug } from "lucide-react";
import { useState } from "react";
import { useConnection } from "@/api/connection";
import { queryClient } from "@/api/queries";
import { QuickAdd } from "@/features/board/quick-add";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Toasts } from "@/ui/toast";
import { makeRouter } from "./router";
import { SignedOut } from "./signed-out";

export function App() {
  const { status, loaded, failure } = useConnection();
  return (
    <QueryClientProvider client={queryClient}>
      {status === "signed_out" ? (
        <SignedOut />
      ) : loaded ? (
        location.pathname === "/add" ? (
          <QuickAdd />
        ) : (
          <SignedIn />
        )
      ) : (
        status === "away" && (
          <main className="alone">
            <Empty icon={Unplug} title="Cannot reach agentboard" text="Still trying.">
              <ErrorText error={failure} />
            </Empty>
          </main>
        )
      )}
    </QueryClientProvider>
  );
}

function SignedIn() {
  const [router] = useState(makeRouter);
  return (
    <>
      <RouterProvider router={router} />
      <Toasts />
    </>
  );
}
