import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import { isComposing } from "./composition";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Renders the control, given the attributes that tie it to the label and the hint. */
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="small muted">
          {hint}
        </p>
      )}
    </div>
  );
}

interface InputProps extends Omit<ComponentProps<"input">, "onChange"> {
  value: string;
  onChange: (value: string) => void;
}

export function Input({ onChange, onKeyDown, className = "", ...rest }: InputProps) {
  return (
    <input
      className={`input ${className}`}
      autoComplete="off"
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (!isComposing(event.nativeEvent)) onKeyDown?.(event);
        else if (event.key === "Enter") event.preventDefault();
      }}
      {...rest}
    />
  );
}

export function TextField({ label, hint, ...rest }: InputProps & Omit<FieldProps, "children">) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <Input {...control} {...rest} />}
    </Field>
  );
}

/** For names, paths and commands, which a keyboard must not correct. */
export const verbatim = { spellCheck: false, autoCapitalize: "off" };

/** A field for a name, which need not be one of those that it suggests. */
export function SuggestingField({
  suggestions,
  ...rest
}: ComponentProps<typeof TextField> & { suggestions: string[] }) {
  const list = useId();
  return (
    <>
      <TextField list={list} {...verbatim} {...rest} />
      <datalist id={list}>
        {suggestions.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

interface SelectProps<T extends string> extends Omit<ComponentProps<"select">, "onChange"> {
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => void;
}

/** The browser's own select, which is the best one under a thumb. */
export function Select<T extends string>({ options, onChange, className = "", ...rest }: SelectProps<T>) {
  return (
    <span className={`select ${className}`}>
      <select className="input" onChange={(event) => onChange(event.target.value as T)} {...rest}>
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

export function SelectField<T extends string>({
  label,
  hint,
  ...rest
}: SelectProps<T> & Omit<FieldProps, "children">) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <Select {...control} {...rest} />}
    </Field>
  );
}

interface CheckboxProps {
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

export function Checkbox({ checked, disabled, onChange, children }: CheckboxProps) {
  return (
    <label className="checkbox row">
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}
