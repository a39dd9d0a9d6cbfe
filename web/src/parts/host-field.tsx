import { useHosts } from "@/api/live";
import { SelectField } from "@/ui/field";

/** None while there is no host, unless one that has been removed is still chosen. */
export function useHostOptions(chosen: string) {
  const options = useHosts().map(({ name, trouble }) => ({
    value: name,
    label: trouble ? `${name} (unreachable)` : name,
  }));
  if (chosen && options.every(({ value }) => value !== chosen))
    options.push({ value: chosen, label: `${chosen} (removed)` });
  return options.length > 0 ? [{ value: "", label: "This machine" }, ...options] : undefined;
}

/** Empty is this machine. */
export function HostField(props: { value: string; onChange: (host: string) => void }) {
  const options = useHostOptions(props.value);
  return options && <SelectField label="Host" options={options} {...props} />;
}
