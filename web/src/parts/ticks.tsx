import { Checkbox } from "@/ui/field";

interface Props<T> {
  label: string;
  options: { value: T; label: string }[];
  value: T[];
  onChange: (value: T[]) => void;
}

/** Any number of a few choices. */
export function Ticks<T extends string>({ label, options, value, onChange }: Props<T>) {
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      {options.map((option) => (
        <Checkbox
          key={option.value}
          checked={value.includes(option.value)}
          onChange={(isOn) =>
            onChange(isOn ? [...value, option.value] : value.filter((it) => it !== option.value))
          }
        >
          {option.label}
        </Checkbox>
      ))}
    </fieldset>
  );
}
