import { useMutation } from "@tanstack/react-query";
import { changeSettings, useSettings } from "@/parts/settings-calls";
import { SelectField } from "@/ui/field";
import { count } from "@/ui/format";
import { toastError } from "@/ui/toast";

const key = "phone.hours";
const usualHours = 8;

export function HoursField({ onChanged }: { onChanged: (hours: number) => void }) {
  const setting = useSettings().data?.find((it) => it.key === key);
  const change = useMutation({
    mutationFn: (hours: number) => changeSettings({ [key]: hours }),
    onSuccess: (_, hours) => onChanged(hours),
    onError: toastError,
  });
  const hours = change.isPending
    ? change.variables
    : Number(setting?.value ?? setting?.default ?? usualHours);
  const spans = [...new Set([1, usualHours, 24, hours])].filter(Boolean).sort((a, b) => a - b);
  return (
    <SelectField
      label="Turn off by itself"
      value={`${hours}`}
      options={[
        ...spans.map((span) => ({ value: `${span}`, label: `After ${count(span, "hour")}` })),
        { value: "0", label: "Never" },
      ]}
      onChange={(choice) => change.mutate(Number(choice))}
    />
  );
}
