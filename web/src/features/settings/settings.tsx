import "./settings.css";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Setting } from "@/api/types";
import { useScope } from "@/parts/scope";
import { useSettings } from "@/parts/settings-calls";
import { ErrorText } from "@/ui/error-text";
import { SearchField } from "@/ui/search-field";
import { allShortcuts, shortcuts } from "@/ui/shortcuts";
import { useTabStrip } from "@/ui/tab-strip";
import { AddTable } from "./add-table";
import { FileEditor } from "./file-editor";
import { GroundRules } from "./ground-rules";
import { Moving } from "./moving";
import { Notifications } from "./notifications";
import { PageLinks } from "./page-links";
import { Projects } from "./projects";
import { SearchResults } from "./search-results";
import { pages, type Section, sections } from "./sections";
import { SettingList } from "./setting-list";
import { ShortcutEditor, UnknownShortcuts } from "./shortcut-editor";

/** These have a better editor than a field. The search still finds the rules and the hosts. */
const editedElsewhere = /^(rules\.|hosts(\.|$)|shortcuts$)/;

export function Settings({ sample, version }: { sample: ReactNode; version: ReactNode }) {
  const project = useScope();
  const { section: asked, q: search } = useSearch({ from: "/settings" });
  const navigate = useNavigate({ from: "/settings" });
  const { data: settings = [], error } = useSettings();
  const section =
    sections.find(({ id }) => id === asked) ??
    sections.find(({ id }) => id === (project ? "projects" : "general"));
  const isSearching = !!search?.trim();
  const strip = useTabStrip();
  if (!section) return null;

  return (
    <div className="settings">
      <nav className="settings-sections" aria-label="Sections">
        <h1>Settings</h1>
        <SearchField
          key={section.id}
          shortcut={shortcuts.Settings.search}
          value={search ?? ""}
          onChange={(q) => navigate({ search: (now: object) => ({ ...now, q }), replace: true })}
        />
        <div ref={strip.ref} className="settings-tabs">
          {sections.map(({ id, name }) => (
            <Link
              key={id}
              className="tab"
              to="/settings"
              search={{ project, section: id }}
              activeOptions={{ exact: true }}
              aria-current={(id === section.id && !isSearching) || undefined}
            >
              {name}
            </Link>
          ))}
        </div>
      </nav>
      <div key={isSearching ? "search" : section.id} className="page">
        <ErrorText error={error} />
        {isSearching ? (
          <SearchResults
            search={search?.trim() ?? ""}
            settings={settings.filter(({ key }) => key !== "shortcuts")}
          />
        ) : (
          <>
            <h2 className="settings-title">{section.name}</h2>
            {section.id === "general" && version}
            <SectionView
              section={section.id}
              settings={settings.filter((it) => it.section === section.id && !editedElsewhere.test(it.key))}
              sample={sample}
            />
          </>
        )}
      </div>
    </div>
  );
}

function SectionView({
  section,
  settings,
  sample,
}: {
  section: Section;
  settings: Setting[];
  sample: ReactNode;
}) {
  const links = <PageLinks pages={pages.filter((page) => page.section === section)} />;
  const list = <SettingList settings={settings} />;
  switch (section) {
    case "general":
      return (
        <>
          <div className="narrow-only">{links}</div>
          {list}
          <Notifications />
        </>
      );
    case "appearance":
      return (
        <>
          <figure className="appearance-preview" aria-label="Preview">
            <div className="panel stack">
              <h3>Round refunds to whole cents</h3>
              <p className="muted">A change shows at once, here and in every window.</p>
              <p className="row">
                <span className="button primary">Merge</span>
                <span className="link">SHOP-12</span>
              </p>
            </div>
            {sample}
          </figure>
          {list}
        </>
      );
    case "ground_rules":
      return <GroundRules />;
    case "shortcuts":
      return (
        <>
          <UnknownShortcuts />
          <ShortcutEditor shortcuts={allShortcuts} />
          {list}
        </>
      );
    case "projects":
      return <Projects settings={settings} />;
    case "advanced":
      return <FileEditor />;
    default:
      return (
        <>
          {links}
          {list}
          {section === "agents" && <AddTable table="agents" />}
          {section === "integrations" && <AddTable table="prices.models" />}
          {section === "integrations" && <Moving />}
        </>
      );
  }
}
