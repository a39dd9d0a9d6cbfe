import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover } from "react-aria-components";
import { Keys } from "./keys";

export interface MenuEntry {
  title: string;
  icon?: LucideIcon;
  keys?: string;
  run: () => void;
}

interface Props {
  entries: MenuEntry[];
  onOpenChange?: (isOpen: boolean) => void;
  children: ReactNode;
}

/** A menu that opens from its child, a `Button`. Without entries there is neither. */
export function Menu({ entries, onOpenChange, children }: Props) {
  if (entries.length === 0) return null;
  return (
    <MenuTrigger onOpenChange={onOpenChange}>
      {children}
      <Popover className="popover" placement="bottom end" offset={4}>
        <AriaMenu className="menu">
          {entries.map(({ title, icon: Icon, keys, run }) => (
            <MenuItem key={title} className="menu-item" textValue={title} onAction={run}>
              {Icon && <Icon />}
              <span className="grow truncate">{title}</span>
              {keys && (
                <span aria-hidden>
                  <Keys keys={keys} />
                </span>
              )}
            </MenuItem>
          ))}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}
