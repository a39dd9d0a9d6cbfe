import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, type ButtonProps, Tooltip, TooltipTrigger } from "react-aria-components";
import { Keys } from "./keys";

interface Props extends Omit<ButtonProps, "children" | "className"> {
  variant?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** The tooltip, and the name of a button that has only an icon. */
  tip?: string;
  /** Named in the tooltip, and on the face of a primary button. `useCommands` makes it work. */
  keys?: string;
  className?: string;
  children?: ReactNode;
}

export function Button(props: Props) {
  const { variant = "plain", icon: Icon, tip, keys, className, children, isPending, ...rest } = props;
  // Not the library's own pending state, which leaves announcements behind that name a button long gone.
  const pending = isPending && ({ "aria-disabled": true, type: "button", onPress: undefined } as const);
  const button = (
    <AriaButton
      aria-label={children ? undefined : tip}
      className={["button", variant, !children && "icon-only", className].filter(Boolean).join(" ")}
      {...rest}
      {...pending}
    >
      {Icon && <Icon />}
      {children}
      {keys && variant === "primary" && (
        <span aria-hidden className="wide-only">
          <Keys keys={keys} />
        </span>
      )}
    </AriaButton>
  );
  if (!tip && !keys) return button;
  return (
    <TooltipTrigger delay={500} closeDelay={0}>
      {button}
      <Tooltip className="tooltip" offset={6} placement="bottom">
        {tip ?? children}
        {keys && <Keys keys={keys} />}
      </Tooltip>
    </TooltipTrigger>
  );
}
