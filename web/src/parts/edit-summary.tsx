import { Input } from "@/ui/field";

interface Props {
  value: string | undefined;
  onChange: (summary: string) => void;
  /** Called on Enter, where no form takes that. */
  onSubmit?: () => void;
}

/** The line that is kept with a new version. */
export function EditSummary({ value = "", onChange, onSubmit }: Props) {
  return (
    <Input
      aria-label="What changed, and why"
      placeholder="What changed, and why? (optional)"
      maxLength={500}
      value={value}
      onChange={onChange}
      onKeyDown={({ key }) => key === "Enter" && onSubmit?.()}
    />
  );
}
