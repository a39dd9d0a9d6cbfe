import { useMutation } from "@tanstack/react-query";
import { Clock, CornerDownLeft, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { AttachButton } from "@/parts/attachments";
import { useSessionReplyKey } from "@/parts/reply-drafts";
import { restart } from "@/parts/session-commands";
import { useFileTarget, useSessionFiles } from "@/parts/session-files";
import { Button } from "@/ui/button";
import { ErrorText, Sentence } from "@/ui/error-text";
import { useDraft } from "@/ui/stored";
import { TextArea } from "@/ui/text-area";
import { send } from "./calls";

/** A message that is being written. To a session that has ended it is the prompt of a restart. */
export function useReply(session: Session) {
  const [text, setText] = useDraft(useSessionReplyKey(session));
  const files = useSessionFiles(session.id, (path) =>
    setText((text) => `${text}${/\S$/.test(text) ? " " : ""}${path} `),
  );
  const hasEnded = session.state === "exited";
  const sending = useMutation({
    async mutationFn(sent: string) {
      await (hasEnded ? restart(session.id, sent) : send(session, sent));
      // What was typed while it was on its way is the start of the next one.
      setText((text) => (text.startsWith(sent) ? text.slice(sent.length) : text));
    },
  });
  // A task whose session has ended is carried on from the task, by a retry or a follow-up.
  const isOver = hasEnded && !!session.task;
  const may = useMay();
  const mayControl = may("sessions:control");
  // A shell would run the reply.
  const mayAnswer = may("approvals:answer") && !hasEnded && session.agent !== "shell";
  const isOffered = !isOver && (mayControl || mayAnswer);
  // Files do not travel to a host.
  const takesFiles = mayControl && !session.host;
  const fileTarget = useFileTarget(isOffered && takesFiles ? files.mutate : undefined);
  return { session, text, setText, files, fileTarget, sending, hasEnded, isOver, isOffered, takesFiles };
}

interface Props {
  reply: ReturnType<typeof useReply>;
  ref?: Ref<HTMLTextAreaElement>;
  /** More buttons. */
  children?: ReactNode;
}

export function Reply({ reply, ref, children }: Props) {
  const { session, text, setText, files, fileTarget, sending, hasEnded, isOver, isOffered, takesFiles } =
    reply;
  if (!isOffered) {
    return (
      isOver &&
      text && (
        <figure className="unsent-reply panel">
          <figcaption className="small muted">
            Your unsent reply is kept in the comment box of {session.task}
          </figcaption>
          {text}
        </figure>
      )
    );
  }
  const isBusy = sending.isPending || files.isPending;
  const isUnreachable = session.state === "unreachable";
  const submit = () => !isBusy && !isUnreachable && sending.mutate(text);
  const isEmpty = !text.trim();

  return (
    <div className="session-reply stack" {...fileTarget}>
      <Outbox session={session} />
      <div className="reply-box row">
        <TextArea
          ref={ref}
          aria-label={hasEnded ? "New prompt" : "Reply"}
          placeholder={hasEnded ? "New prompt" : "Reply"}
          enterKeyHint="send"
          value={text}
          onChange={setText}
          onSubmit={() => !isEmpty && submit()}
        />
        {children}
        {takesFiles && <AttachButton attach={files} />}
        <Button
          variant="quiet"
          icon={hasEnded ? RotateCw : CornerDownLeft}
          tip={hasEnded ? "Restart" : "Send"}
          keys="Enter"
          isDisabled={isUnreachable || (isEmpty && !hasEnded)}
          isPending={isBusy}
          onPress={submit}
        />
      </div>
      <ErrorText error={sending.error} />
    </div>
  );
}

function Outbox({ session: { outbox, unconfirmed } }: { session: Session }) {
  if (outbox.length === 0 && !unconfirmed) return null;
  return (
    <ul className="outbox plain-list stack small" aria-label="Outbox">
      {unconfirmed && (
        <li className="session-line needs-you">
          <TriangleAlert />
          <Sentence text={`The last message may not have arrived. ${unconfirmed}`} />
        </li>
      )}
      {outbox.map(({ id, text, state, reason }) => (
        <li key={id} className="session-line muted">
          <Clock />
          <div className="grow">
            <p className="outbox-text truncate">{text}</p>
            <Sentence
              text={reason || (state === "sent" ? "Sent, and not confirmed yet." : "Waiting to be sent.")}
            />
          </div>
        </li>
      ))}
    </ul>
  );
}
