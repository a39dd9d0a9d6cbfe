import { Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { useHasForge } from "@/parts/forge";
import { useScope } from "@/parts/scope";
import type { pages as allPages } from "./sections";

export function PageLinks({ pages }: { pages: (typeof allPages)[number][] }) {
  const project = useScope();
  const hasForge = useHasForge(project);
  if (pages.length === 0) return null;
  return (
    <ul className="rows plain-list">
      {pages
        .filter(({ to }) => to !== "/issues" || hasForge)
        .map(({ to, icon: Icon, name, about }) => (
          <li key={name} className="link-row row">
            <Icon className="muted" />
            <Link className="fixed" to={to} search={{ project }}>
              {name}
            </Link>
            <span className="grow truncate muted">{about}</span>
            <ChevronRight className="muted" />
          </li>
        ))}
    </ul>
  );
}
