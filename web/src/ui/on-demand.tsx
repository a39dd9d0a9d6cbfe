import { type ComponentType, useEffect, useState } from "react";

/**
 * A component whose script loads on first use, or earlier through `preload`. React's own `lazy` would do,
 * but Suspense holds back what has loaded for 300 ms, and here loading takes a tenth of that.
 */
export function onDemand<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  let loaded: ComponentType<Props> | undefined;
  async function preload() {
    loaded = (await load()).default;
  }

  function OnDemand(props: Props) {
    const [{ Loaded, error }, setState] = useState<{ Loaded?: ComponentType<Props>; error?: unknown }>({
      Loaded: loaded,
    });
    useEffect(() => {
      if (Loaded) return;
      preload().then(
        () => setState({ Loaded: loaded }),
        (error) => setState({ error }),
      );
    }, [Loaded]);
    if (error) throw error;
    return Loaded ? <Loaded {...props} /> : null;
  }
  return Object.assign(OnDemand, { preload });
}
