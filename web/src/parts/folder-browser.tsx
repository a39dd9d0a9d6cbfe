import "./folder-browser.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowUp, FolderGit2, Folder as FolderIcon, History } from "lucide-react";
import { useRef, useState } from "react";
import { api, ok } from "@/api/client";
import { useMay } from "@/api/may";
import type { Folder } from "@/api/types";
import { Button } from "@/ui/button";
import { ErrorText } from "@/ui/error-text";
import { Field, Input, TextField, verbatim } from "@/ui/field";

/** An empty path is the home folder. The listing has its full path, without a tilde. */
export function listFolder(path: string) {
  return ok(api.GET("/api/folders", { params: { query: { path: path || undefined } } }));
}

export function useFolder(path: string) {
  return useQuery({
    queryKey: ["folders", path],
    queryFn: () => listFolder(path),
    placeholderData: keepPreviousData,
  });
}

interface Props {
  label: string;
  /** The chosen folder, which is the one on show. It is as typed: `useFolder` gives its full path. */
  value: string;
  onChange: (path: string) => void;
}

/** A token that may not list folders can still type one. */
export function FolderBrowser(props: Props) {
  const may = useMay();
  return may("admin") ? <Browser {...props} /> : <TextField className="mono" {...verbatim} {...props} />;
}

function Browser({ label, value, onChange }: Props) {
  const { data, error } = useFolder(value);
  const [typing, setTyping] = useState(false);
  const list = useRef<HTMLUListElement>(null);

  // While a path is half typed, the folders that could complete it are more use than an error.
  const cut = Math.max(value.lastIndexOf("/"), value.lastIndexOf("\\")) + 1;
  const isPartial = typing && !!error && cut > 0;
  const around = useFolder(isPartial ? value.slice(0, cut) : value).data;
  const start = isPartial ? value.slice(cut).toLowerCase() : "";
  const folders = around?.folders.filter(({ name }) => name.toLowerCase().startsWith(start)) ?? [];

  function open(path: string) {
    setTyping(false);
    onChange(path);
    // The pressed row is about to go, and would take the keyboard's place with it.
    list.current?.focus();
  }

  return (
    <div className="folder-browser stack">
      <Field label={label}>
        {(control) => (
          <div className="row">
            <Input
              {...control}
              className="mono"
              value={value}
              placeholder={data?.path}
              spellCheck={false}
              autoCapitalize="off"
              onChange={(path) => {
                setTyping(true);
                onChange(path);
              }}
            />
            <Button
              icon={ArrowUp}
              tip="Up one folder"
              isDisabled={!data?.parent}
              onPress={() => data?.parent && open(data.parent)}
            />
          </div>
        )}
      </Field>
      {around && around.recent.length > 0 && (
        <ul className="plain-list row wrap" aria-label="Recent folders">
          {around.recent.map(({ name, path }) => (
            <li key={path} className="recent-folder">
              <Button icon={History} tip={path} onPress={() => open(path)}>
                <span className="truncate">{name}</span>
              </Button>
            </li>
          ))}
        </ul>
      )}
      <ul ref={list} className="folders plain-list" aria-label="Folders" tabIndex={-1}>
        {folders.map((folder) => (
          <FolderRow key={folder.path} folder={folder} onOpen={open} />
        ))}
        {folders.length === 0 && (
          <li className="folders-note muted">
            {error ? <ErrorText error={error} /> : data && "No folders in here."}
          </li>
        )}
        {around?.more && <li className="folders-note muted">There are more. Type a path to reach them.</li>}
      </ul>
    </div>
  );
}

function FolderRow({ folder, onOpen }: { folder: Folder; onOpen: (path: string) => void }) {
  return (
    <li>
      <button type="button" className="menu-item" onClick={() => onOpen(folder.path)}>
        {folder.isRepository ? <FolderGit2 /> : <FolderIcon />}
        <span className="grow truncate">{folder.name}</span>
        {folder.isRepository && <span className="chip">repository</span>}
      </button>
    </li>
  );
}
