import { X } from "lucide-react";
import { Button } from "./button";

interface Props<T> {
  files: T[];
  onChange: (files: T[]) => void;
}

/** The files that will go with what is being written. */
export function FileChips<T extends { name: string }>({ files, onChange }: Props<T>) {
  if (files.length === 0) return null;
  return (
    <ul className="plain-list row wrap" aria-label="Attachments">
      {files.map((file, index) => (
        <li key={index} className="file-chip chip row">
          <span className="truncate">{file.name}</span>
          <Button
            variant="quiet"
            icon={X}
            tip={`Remove ${file.name}`}
            onPress={() => onChange(files.filter((other) => other !== file))}
          />
        </li>
      ))}
    </ul>
  );
}
