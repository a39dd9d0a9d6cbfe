// What the canvas shows of other features.

import { type ComponentType, createContext, use } from "react";
import type { Session } from "@/api/types";

export interface Slots {
  Terminal: ComponentType<{
    session: Session;
    takesFocus: boolean;
    card: { isCurrent: boolean; onLeave: () => void };
  }>;
  Preview: ComponentType<{ session: string; lines: number; held: boolean }>;
  Checkout: ComponentType<{ session: Session; isCurrent: boolean }>;
  SessionMenu: ComponentType<{ session: Session; isCurrent: boolean }>;
  NewSession: ComponentType<{
    group?: string;
    onStarted: (session: Session) => void;
    onClose: () => Promise<void>;
  }>;
  Composer: ComponentType;
  QueueOptions: ComponentType;
}

export const SlotsContext = createContext<Slots | undefined>(undefined);

export function useSlots(): Slots {
  return use(SlotsContext) as Slots;
}
