import "./explanation.css";
import { useQuery } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import { sessionQuery } from "@/api/queries";
import { Dialog } from "@/ui/dialog";
import { capitalised, ErrorText, Sentence } from "@/ui/error-text";
import { Ago } from "@/ui/time";

/** What each witness of a session saw, why that gave its state, and where its settings came from. */
export default function Explanation({ id, onClose }: { id: string; onClose: () => void }) {
  const { data, error } = useQuery({
    queryKey: sessionQuery(id, "explanation"),
    queryFn: () => ok(api.GET("/api/sessions/{id}/explanation", { params: { path: { id } } })),
    // A witness can see something new that changes no state, and that is not pushed.
    refetchInterval: 2000,
    gcTime: 0,
  });
  return (
    <Dialog title="Why this state?" onClose={onClose}>
      <ErrorText error={error} />
      {data && (
        <>
          <div role="status">
            <p>
              <b>{capitalised(data.state)}.</b> <Sentence text={data.reason} />
            </p>
            <p className="muted">
              <Sentence text={data.because} />
            </p>
          </div>
          <ul className="rows plain-list" aria-label="Witnesses">
            {data.witnesses.map(({ witness, name, saw, at }) => (
              <li key={`${witness} ${name}`} className="witness">
                <div className="row">
                  <h3>{capitalised(name)}</h3>
                  {witness === data.decisive && <span className="chip fixed">Decided</span>}
                  <span className="small muted fixed">{at && <Ago at={at} />}</span>
                </div>
                <Sentence text={saw} />
              </li>
            ))}
          </ul>
          <h3>Its settings</h3>
          <ul className="rows plain-list" aria-label="Settings">
            {data.settings.map(({ name, value, source }) => (
              <li key={`${name} ${value} ${source}`} className="session-setting">
                <span className="muted">{name}</span>
                <div className="sentence">
                  <p>{value}</p>
                  <p className="small muted">From {source}</p>
                </div>
              </li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
