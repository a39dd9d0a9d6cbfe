import { useEffect, useState } from "react";
import { useCommands } from "@/ui/commands";
import { shortcuts } from "@/ui/shortcuts";
import { FileHeader } from "./file-header";
import { FileSection } from "./file-section";
import type { Comparison } from "./queries";
import type { FileView } from "./rows";
import type { Comments } from "./use-comments";
import type { Files } from "./use-files";
import { useVirtualRows } from "./virtual-rows";

interface Props {
  shown: FileView[];
  isSplit: boolean;
  conflicts: string[];
  comparison: Comparison;
  files: Files;
  comments: Comments;
}

export function FileList({ shown, isSplit, conflicts, ...shared }: Props) {
  const { files } = shared;
  const [list, setList] = useState<HTMLElement | null>(null);
  const { height, measure, sections, topFile, isScrolledInto, scrollTo } = useVirtualRows(
    list,
    shown,
    isSplit,
  );

  // A file that is scrolled to is rendered a moment later.
  const [wantsFocus, setWantsFocus] = useState<string>();
  useEffect(() => {
    if (wantsFocus === undefined) return;
    const name = list?.querySelector<HTMLElement>(`[aria-label="${CSS.escape(wantsFocus)}"] .file-name`);
    name?.focus({ preventScroll: true });
    if (name) setWantsFocus(undefined);
  });

  function focusedFile() {
    const path = document.activeElement?.closest(".diff-file")?.ariaLabel;
    return shown.find(({ change }) => change.path === path);
  }

  function step(by: number) {
    const from = focusedFile();
    const to = from ? shown[shown.indexOf(from) + by] : topFile();
    if (!to) return;
    scrollTo(to);
    setWantsFocus(to.change.path);
  }

  /** Folding a file from its middle would otherwise leave the window somewhere in the files below. */
  function keepInView(file: FileView) {
    if (isScrolledInto(file)) scrollTo(file);
  }

  function setViewed(file: FileView, isViewed: boolean) {
    keepInView(file);
    files.setViewed(file.change, isViewed);
  }

  function toggleViewed() {
    const file = focusedFile() ?? topFile();
    if (!file) return;
    setViewed(file, !file.isViewed);
    setWantsFocus(file.change.path);
  }

  const { nextFile, previousFile, viewed } = shortcuts.Changes;
  useCommands([
    { ...nextFile, run: () => step(1) },
    { ...previousFile, run: () => step(-1) },
    { ...viewed, run: toggleViewed },
  ]);

  return (
    <div ref={setList} className="diff-files" style={{ height }}>
      {sections.map((section) => {
        const { file } = section;
        const header = (
          <FileHeader
            file={file}
            conflicts={conflicts.includes(file.change.path)}
            onViewed={(isViewed) => setViewed(file, isViewed)}
            onOpen={(isOpen) => {
              keepInView(file);
              files.setOpen(file.change, isOpen);
            }}
          />
        );
        return (
          <FileSection key={file.change.path} header={header} measure={measure} {...section} {...shared} />
        );
      })}
    </div>
  );
}
