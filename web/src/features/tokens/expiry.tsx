import { SelectField } from "@/ui/field";
import { count } from "@/ui/format";

const options = [
  ...[1, 7, 30, 90, 365].map((days) => ({ value: `${days}`, label: `In ${count(days, "day")}` })),
  { value: "", label: "Never" },
];

export function expiryAfter(days: string): string | null {
  return days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : null;
}

export function ExpiryField(props: { value: string; onChange: (days: string) => void }) {
  return <SelectField label="Expires" options={options} {...props} />;
}
