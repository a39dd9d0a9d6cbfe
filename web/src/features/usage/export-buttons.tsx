import { Download } from "lucide-react";
import { download } from "@/api/client";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { saveFile } from "@/ui/save-file";
import { toastError } from "@/ui/toast";

export function ExportButtons({ project }: { project: string | undefined }) {
  async function save(ending: string) {
    const query = project ? `?${new URLSearchParams({ project })}` : "";
    saveFile(`usage-${project ?? "all"}.${ending}`, await download(`/api/usage/export.${ending}${query}`));
  }
  const commands = ["CSV", "JSON"].map((format) => ({
    format,
    title: `Export as ${format}`,
    icon: Download,
    run: () => save(format.toLowerCase()).catch(toastError),
  }));
  useCommands(commands);
  return commands.map(({ format, title, run }) => (
    <Button
      key={format}
      icon={Download}
      aria-label={title}
      tip="All history, not only the last year: a row for each day, session and model"
      onPress={run}
    >
      {format}
    </Button>
  ));
}
