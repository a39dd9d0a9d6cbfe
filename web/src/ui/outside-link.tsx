import type { ComponentProps } from "react";

/** A link to another site, in a new tab. Anything but a web address is left as text. */
export function OutsideLink({
  href,
  className = "",
  ...rest
}: Omit<ComponentProps<"a">, "href"> & { href?: string | null }) {
  if (!href || !/^https?:\/\//.test(href)) return <span className={className}>{rest.children}</span>;
  return <a className={`link ${className}`} href={href} target="_blank" rel="noreferrer" {...rest} />;
}
