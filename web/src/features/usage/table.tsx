import type { ReactNode } from "react";

interface Props {
  title: string;
  /** The first is that of the rows' names. */
  headings: string[];
  rows: { key: string; name: string; cells: ReactNode[] }[];
  note?: string;
}

/** Figures by name. On a phone each row is a block, whose cells carry their own headings. */
export function Table({ title, headings, rows, note }: Props) {
  if (rows.length === 0) return null;
  return (
    <section className="stack" aria-label={title}>
      <h2>{title}</h2>
      <div className="figures panel">
        <table>
          <thead>
            <tr>
              {headings.map((heading) => (
                <th key={heading} scope="col" className="small muted">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ key, name, cells }) => (
              <tr key={key}>
                <th scope="row">{name}</th>
                {cells.map((cell, index) => (
                  <td key={headings[index + 1]} data-heading={headings[index + 1]}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {note && <p className="small muted">{note}</p>}
    </section>
  );
}
