import { findAndReplace } from "mdast-util-find-and-replace";

const wikilink = /\[\[\s*([a-z0-9]+(?:-[a-z0-9]+)*)\s*(?:\|([^[\]\n]*))?\]\]/gi;
const prefix = "#note:";

/** Makes links of `[[id]]` and `[[id|label]]`. It sees only text nodes, so code stays as it is. */
export function remarkWikilinks() {
  return (tree: Parameters<typeof findAndReplace>[0]) =>
    findAndReplace(
      tree,
      [
        wikilink,
        (_: string, id: string, label?: string) => ({
          type: "link",
          url: prefix + id.toLowerCase(),
          children: [{ type: "text", value: label?.trim() || id }],
        }),
      ],
      { ignore: ["link", "linkReference"] },
    );
}

export function linkedNote(href: string): string | undefined {
  const id = href.slice(prefix.length);
  return href.startsWith(prefix) && /^[a-z0-9-]+$/.test(id) ? id : undefined;
}
