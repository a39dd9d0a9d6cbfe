import { type ComponentProps, lazy, Suspense } from "react";

const ChangesView = lazy(() => import("./changes-view"));

/** The Changes tab, which loads on first use. It scrolls with whatever it is in. */
export function Changes(props: ComponentProps<typeof ChangesView>) {
  return (
    <Suspense>
      <ChangesView {...props} />
    </Suspense>
  );
}
