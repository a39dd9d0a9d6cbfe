import { useTimeZone } from "@/api/live";
import type { Schemas } from "@/api/types";
import { Copyable } from "@/ui/copyable";
import { clock } from "@/ui/format";

function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

export function Offer({ pairing: { picture, url, code, expires } }: { pairing: Schemas["Pairing"] }) {
  const timeZone = useTimeZone();
  return (
    <div ref={bringIntoView} className="phone-offer panel">
      <img src={`data:image/svg+xml,${encodeURIComponent(picture)}`} alt="QR code of the link" />
      <div className="stack">
        <p>Scan it with the phone's camera. It pairs one device, and expires {clock(expires, timeZone)}.</p>
        <Copyable text={url} what="the link" />
        <p>
          In an app on the home screen, type <b className="phone-code mono">{code}</b>
        </p>
        <p className="small muted">
          The browser warns about the certificate, because it was made on this machine. Go on only if its
          details show the fingerprint above.
        </p>
      </div>
    </div>
  );
}
