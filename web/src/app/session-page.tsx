import { useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { SessionTabs } from "@/features/sessions/session-tabs";
import { SessionView } from "@/features/sessions/session-view";
import { SessionTerminal } from "@/features/terminal/session-terminal";
import { useScope } from "@/parts/scope";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";

export default function SessionPage() {
  const { id } = useParams({ from: "/sessions/$id" });
  const { tab } = useSearch({ from: "/sessions/$id" });
  const navigate = useNavigate();
  const project = useScope();
  const close = () => navigate({ to: "/sessions", search: { project } });
  useCommands([{ title: "Back to sessions", keys: shortcuts.Anywhere.close.keys, run: close }]);
  return (
    <SessionView id={id}>
      {(session) => (
        <SessionTabs
          session={session}
          tab={tab}
          onTab={(tab) =>
            navigate({ to: "/sessions/$id", params: { id }, search: { project, tab }, replace: true })
          }
          terminal={<SessionTerminal id={id} takesFocus />}
        />
      )}
    </SessionView>
  );
}
