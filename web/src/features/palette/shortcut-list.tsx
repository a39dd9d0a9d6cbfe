import "./palette.css";
import { Link } from "@tanstack/react-router";
import { useMay } from "@/api/may";
import { useScope } from "@/parts/scope";
import { Dialog } from "@/ui/dialog";
import { Keys } from "@/ui/keys";
import { shortcuts } from "@/ui/shortcuts";

export function ShortcutList({ onClose }: { onClose: () => void }) {
  const may = useMay();
  const project = useScope();
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={onClose}>
      <div className="shortcut-list">
        {Object.entries(shortcuts).map(([group, members]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {Object.values<{ keys: string; title: string }>(members).map(({ keys, title }) => (
                <div key={title} className="row">
                  <dt className="grow">{title}</dt>
                  <dd className="chip">
                    <Keys keys={keys} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      {may("admin") && (
        <Link className="link" to="/settings" search={{ project, section: "shortcuts" }} onClick={onClose}>
          Change them
        </Link>
      )}
    </Dialog>
  );
}
