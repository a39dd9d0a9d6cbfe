// A grammar can take seconds over an unlucky file, so it never runs on the page's thread.

import { highlight } from "./highlight";
import type { Hunk } from "./patch";

self.onmessage = ({ data, ports }: MessageEvent<{ path: string; hunks: Hunk[] }>) => {
  ports[0]?.postMessage(highlight(data.path, data.hunks));
};
