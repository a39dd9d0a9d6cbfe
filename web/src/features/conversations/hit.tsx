import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { hasKind } from "@/api/error";
import { expectSession, useSession } from "@/api/live";
import type { Schemas } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { FolderBrowser, useFolder } from "@/parts/folder-browser";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { FormDialog } from "@/ui/form-dialog";
import { Ago } from "@/ui/time";

type ConversationHit = Schemas["ConversationHit"];

/** Carries it on, in its own folder or in `dir`, and opens its session. */
function useResume({ conversation }: ConversationHit, dir?: string) {
  const navigate = useNavigate();
  const scope = useScope();
  const params = { path: { conversation } };
  return useMutation({
    mutationFn: () =>
      ok(api.POST("/api/conversations/{conversation}/resume", { params, body: { dir } })).then(expectSession),
    onSuccess: ({ id, project }) =>
      navigate({
        to: "/sessions/$id",
        params: { id },
        search: { project: project === scope ? scope : undefined },
      }),
  });
}

/** `words` are what was searched for, in letters and digits only. */
export function Hit({ hit, words }: { hit: ConversationHit; words: string[] }) {
  const { dir, snippet, byPerson, at } = hit;
  const session = useSession(hit.session);
  const resume = useResume(hit);
  const title = session?.title || hit.title || "Without a title";
  const pieces = snippet.split(new RegExp(`(${words.join("|")})`, "iu"));
  return (
    <li className="conversation-hit stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <h2 className="truncate" title={title}>
            {title}
          </h2>
          <p className="small muted truncate" title={dir ?? undefined}>
            {agentAndAccount(hit)} · <Ago at={at} />
            {dir && ` · ${dir}`}
          </p>
        </div>
        <Button isPending={resume.isPending} onPress={() => resume.mutate()}>
          {session && session.state !== "exited" ? "Open" : "Resume"}
        </Button>
      </div>
      <p className="sentence">
        <span className="muted">{byPerson ? "You" : "Agent"}: </span>
        {pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))}
      </p>
      <ErrorText error={resume.error} />
      {hasKind(resume.error, "refused") && <Elsewhere hit={hit} />}
    </li>
  );
}

/** Offered only if its own folder is gone: another would mend no other refusal. */
function Elsewhere({ hit }: { hit: ConversationHit }) {
  const isGone = useFolder(hit.dir ?? "").isError || !hit.dir;
  const [isOpen, setOpen] = useState(false);
  const [folder, setFolder] = useState("");
  const resume = useResume(hit, folder || "~");
  if (!isGone) return null;
  return (
    <div>
      <Button icon={FolderOpen} onPress={() => setOpen(true)}>
        Resume in another folder…
      </Button>
      {isOpen && (
        <FormDialog
          title="Resume in another folder"
          action="Resume"
          call={resume}
          onClose={() => setOpen(false)}
        >
          <FolderBrowser label="Folder" value={folder} onChange={setFolder} />
        </FormDialog>
      )}
    </div>
  );
}
