import { useNavigate, useParams } from "@tanstack/react-router";
import { SessionView } from "@/features/sessions/session-view";
import { SessionTerminal } from "@/features/terminal/session-terminal";
import { useScope } from "@/parts/scope";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";

export default function SessionPage() {
  const { id } = useParams({ from: "/sessions/$id" });
  const navigate = useNavigate();
  const project = useScope();
  const close = () => navigate({ to: "/sessions", search: { project } });
  useCommands([{ title: "Back to sessions", keys: shortcuts.Anywhere.close.keys, run: close }]);
  return (
    <SessionView id={id}>
      <SessionTerminal id={id} takesFocus />
    </SessionView>
  );
}
