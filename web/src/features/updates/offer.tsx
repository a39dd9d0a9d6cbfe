import "./updates.css";
import { useMutation } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { ErrorText, Sentence } from "@/ui/error-text";
import { OutsideLink } from "@/ui/outside-link";

export function Offer({ release }: { release: Schemas["Release"] }) {
  const { version, byHand, download, installed, restarts } = release;
  const install = useMutation({ mutationFn: () => ok(api.POST("/api/updates/install")) });
  const next = restarts ? "It is starting." : "It runs from the desktop app's next start.";
  const text = installed
    ? `agentboard ${version} is installed. ${next}`
    : `agentboard ${version} is out. ${byHand ?? "Your agents keep working while it is installed."}`;
  return (
    <>
      <div className="grow">
        <Sentence text={text} />{" "}
        {byHand && download && <OutsideLink href={download}>{download.split("/").pop()}</OutsideLink>}
        <ErrorText error={install.error} />
      </div>
      {!byHand && !installed && (
        <Button isPending={install.isPending} onPress={() => install.mutate()}>
          Install
        </Button>
      )}
    </>
  );
}
