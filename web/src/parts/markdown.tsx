// Markdown from people and agents. HTML in it stays text, and nothing is loaded from another host.

import "./markdown.css";
import { useQuery } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { createContext, memo, type ReactNode, use, useEffect, useState } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { download } from "@/api/client";
import { saveFile } from "@/ui/save-file";
import { toastError } from "@/ui/toast";
import { NoteLink } from "./note-link";
import { linkedNote, remarkWikilinks } from "./wikilinks";

const attachmentLink = /^\.\.\/\.\.\/\.\.\/(attachments\/[0-9a-f]+\/[^/\\?#]+)$/;
// Only these are safe to show: an SVG or HTML blob would run with this page's rights.
const imageEnding = /\.(png|jpe?g|gif|webp)$/i;

const components: Components = {
  a: ({ href, children }) => <Link href={href ?? ""}>{children}</Link>,
  img({ src = "", alt }) {
    const path = attachmentPath(src);
    if (path && imageEnding.test(path)) return <AttachedImage path={path} alt={alt ?? ""} />;
    return <Link href={src}>{alt || src}</Link>;
  },
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
};

/** The project whose notes the wikilinks inside lead to. Without one they stay text. */
export const MarkdownProject = createContext<string | undefined>(undefined);

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plugins = use(MarkdownProject) ? [remarkGfm, remarkWikilinks] : [remarkGfm];
  return (
    <div className="markdown sentence">
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
});

function attachmentPath(link: string): string | undefined {
  const path = attachmentLink.exec(link)?.[1];
  return path && `/api/${path}`;
}

function Link({ href, children }: { href: string; children: ReactNode }) {
  const project = use(MarkdownProject);
  const note = linkedNote(href);
  if (project && note)
    return (
      <NoteLink project={project} id={note}>
        {children}
      </NoteLink>
    );
  const path = attachmentPath(href);
  if (path) {
    return (
      <button type="button" className="attached-file link" onClick={() => save(path).catch(toastError)}>
        <Paperclip />
        {children}
      </button>
    );
  }
  if (!/^(https?|mailto):/i.test(href)) return children;
  return (
    <a className="link" href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

async function save(path: string) {
  saveFile(decodeURIComponent(path.slice(path.lastIndexOf("/") + 1)), await download(path));
}

function AttachedImage({ path, alt }: { path: string; alt: string }) {
  const { data, error } = useQuery({
    queryKey: ["attachment", path],
    queryFn: () => download(path),
    staleTime: Infinity,
  });
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!data) return;
    const type = `image/${imageEnding.exec(path)?.[1]?.toLowerCase().replace("jpg", "jpeg")}`;
    const made = URL.createObjectURL(new Blob([data], { type }));
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [data, path]);

  if (url) return <img src={url} alt={alt} />;
  return <span className="muted">{error ? `${alt} (${error.message})` : alt}</span>;
}
