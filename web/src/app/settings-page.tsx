import { Settings } from "@/features/settings/settings";
import { TerminalSample } from "@/features/terminal/session-terminal";

export default function SettingsPage() {
  return <Settings sample={<TerminalSample />} />;
}
