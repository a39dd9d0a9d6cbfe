import { Settings } from "@/features/settings/settings";
import { TerminalSample } from "@/features/terminal/session-terminal";
import { Version } from "@/features/updates/version";

export default function SettingsPage() {
  return <Settings sample={<TerminalSample />} version={<Version />} />;
}
