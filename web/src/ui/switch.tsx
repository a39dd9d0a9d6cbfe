import type { ReactNode } from "react";

interface Props {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  children: ReactNode;
}

/** For what takes effect at once. A form has checkboxes. */
export function Switch({ isOn, onChange, children }: Props) {
  return (
    <button
      type="button"
      role="switch"
      className="switch row"
      aria-checked={isOn}
      onClick={() => onChange(!isOn)}
    >
      {children}
    </button>
  );
}
