import { Link } from "@tanstack/react-router";
import { ChevronRight, SearchX } from "lucide-react";
import type { Setting } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Empty } from "@/ui/empty";
import { allShortcuts } from "@/ui/shortcuts";
import { PageLinks } from "./page-links";
import { matches, pages, sections } from "./sections";
import { SettingList } from "./setting-list";
import { ShortcutEditor } from "./shortcut-editor";

/** Up to so many, they are shown unfolded. */
const few = 6;

export function SearchResults({ search, settings }: { search: string; settings: Setting[] }) {
  const project = useScope();
  const found = sections.flatMap(({ id, name, has, words }) => {
    const result = {
      settings: settings.filter(
        (it) =>
          it.section === id &&
          matches(
            search,
            it.title,
            it.description,
            it.key,
            it.heading,
            "options" in it.kind ? it.kind.options.join() : "",
          ),
      ),
      pages: pages.filter((it) => it.section === id && matches(search, it.name, it.about)),
      shortcuts:
        id === "shortcuts" ? allShortcuts.filter((it) => matches(search, it.title, it.keys, "shortcut")) : [],
    };
    const own = matches(search, name, has, words) && has;
    const isFound = own || Object.values(result).some(({ length }) => length > 0);
    return isFound ? [{ id, name, own, ...result }] : [];
  });
  if (found.length === 0)
    return <Empty icon={SearchX} title="No such setting" text="Try another word, or its key in the file." />;
  return found.map(({ id, name, own, settings, pages, shortcuts }) => (
    <section key={id} className="stack" aria-label={`In ${name}`}>
      <h2>
        <Link className="link" to="/settings" search={{ project, section: id }}>
          {name}
        </Link>
      </h2>
      {own && (
        <Link className="panel row" to="/settings" search={{ project, section: id }}>
          <span className="grow">{own}</span>
          <ChevronRight className="muted" />
        </Link>
      )}
      <PageLinks pages={pages} />
      <SettingList settings={settings} under={name} unfolds={settings.length <= few} />
      <ShortcutEditor shortcuts={shortcuts} />
    </section>
  ));
}
