/** The colours that the vault's format names. */
export const statusColors: Record<string, string> = {
  gray: "var(--muted)",
  blue: "var(--working)",
  yellow: "light-dark(#a08300, #d9c75a)",
  orange: "light-dark(#c4500f, #f0935a)",
  red: "var(--bad)",
  pink: "light-dark(#c23a86, #f08ac0)",
  purple: "light-dark(#7a45cf, #b595f5)",
  green: "var(--good)",
};

export function StatusRing({ color = "" }: { color: string | undefined }) {
  return <span className="status-ring muted" style={{ color: statusColors[color] }} />;
}
