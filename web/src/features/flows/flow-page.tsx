import "@xyflow/react/dist/base.css";
import "./flows.css";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { ReactFlowProvider } from "@xyflow/react";
import { FileWarning, Workflow } from "lucide-react";
import { useState } from "react";
import { useLive } from "@/api/live";
import { useMay } from "@/api/may";
import { Empty } from "@/ui/empty";
import { ErrorText, Sentence } from "@/ui/error-text";
import { verbatim } from "@/ui/field";
import { TextArea } from "@/ui/text-area";
import { useRun } from "./calls";
import { DesignDialog } from "./design-dialog";
import { Diagram } from "./diagram";
import { type FlowDraft, useFlowDraft } from "./draft";
import { Explanation, Problems } from "./explanation";
import { FlowBar } from "./flow-bar";
import { isOpen } from "./looks";
import { EditPanel } from "./panel";
import { RunDetails, RunList } from "./runs";

const route = "/flows/$name";

export default function FlowPage() {
  const { name } = useParams({ from: route });
  return <Editor key={name} name={name} />;
}

function Editor({ name }: { name: string }) {
  const search = useSearch({ from: route });
  const navigate = useNavigate({ from: route });
  const show = (view: typeof search) =>
    navigate({ search: { project: search.project, ...view }, replace: true });
  const flow = useLive(({ flows }) => flows.find((it) => it.name === name));
  const editing = useFlowDraft(name);
  const { definition, problems, file, draft } = editing;
  const [{ selected, isNew }, setSelection] = useState<{ selected?: string; isNew?: boolean }>({});
  const select = (selected: string | undefined) => setSelection({ selected });
  const past = useRun(search.run);
  const live = useRun(
    !search.run && !editing.unsaved && flow?.latest && isOpen(flow.latest) ? flow.latest.id : undefined,
  );
  const may = useMay();
  const mayEdit = may("admin");
  const tabs = [mayEdit && "Edit", "Runs", may("flows:run") && "Explain", "File"].filter(
    (it) => it !== false,
  );
  const tab = search.run
    ? "Runs"
    : (tabs.find((it) => it.toLowerCase() === search.tab) ?? (definition ? tabs[0] : "File"));
  const shown = past.data?.definition ?? definition;

  if (!draft) {
    if (file.isPending || file.error) return <ErrorText error={file.error} />;
    return (
      <Empty icon={Workflow} title="There is no such flow" text="It was removed, or the link is wrong.">
        <Link className="button" to="/flows">
          All flows
        </Link>
      </Empty>
    );
  }
  function pick(id: string | undefined) {
    select(id);
    if (id && mayEdit && !search.run) void show({});
  }
  return (
    <div className="flow-page">
      <FlowBar
        name={name}
        flow={flow}
        editing={editing}
        onShow={show}
        onAdded={(id) => [setSelection({ selected: id, isNew: true }), show({})]}
      />
      <div className="flow-body">
        {shown ? (
          <ReactFlowProvider>
            <Diagram
              flow={shown}
              run={past.data ?? live.data}
              problems={past.data ? [] : problems}
              selected={selected}
              onSelect={pick}
              onChange={past.data || !mayEdit ? undefined : editing.edit}
              offerUndo={editing.offerUndo}
            />
          </ReactFlowProvider>
        ) : (
          <Empty
            icon={FileWarning}
            title="Its file cannot be read"
            text={<Sentence text={problems[0]?.text ?? ""} />}
          />
        )}
        <aside className="flow-panel" aria-label="Side panel">
          <nav className="row" aria-label="Parts of the flow">
            {tabs.map((it) => (
              <button
                key={it}
                type="button"
                className="tab"
                aria-current={it === tab ? "page" : undefined}
                onClick={() => [select(selected), show({ tab: it.toLowerCase() })]}
              >
                {it}
              </button>
            ))}
          </nav>
          <div className="stack">
            <ErrorText error={editing.error ?? past.error} />
            {tab === "Edit" && definition && (
              <EditPanel
                name={name}
                flow={definition}
                problems={problems}
                selected={selected}
                isNew={!!isNew}
                offerUndo={editing.offerUndo}
                onSelect={select}
                onChange={editing.edit}
              />
            )}
            {tab === "Runs" &&
              (past.data ? (
                <RunDetails run={past.data} selected={selected} onSelect={select} />
              ) : (
                <RunList name={name} isSaved={!!flow} />
              ))}
            {tab === "Explain" && editing.checked && <Explanation checked={editing.checked} />}
            {tab === "File" && <FileText editing={editing} readOnly={!mayEdit} />}
          </div>
        </aside>
      </div>
      {mayEdit && search.dialog === "design" && (
        <DesignDialog
          name={name}
          draft={draft}
          current={editing.checked?.text ?? ""}
          onAccept={(text) => editing.replace({ text })}
          onClose={() => show({})}
        />
      )}
    </div>
  );
}

function FileText({ editing, readOnly }: { editing: FlowDraft; readOnly: boolean }) {
  const { draft, checked, file, problems, replace } = editing;
  return (
    <>
      <TextArea
        className="mono flow-text"
        aria-label="The flow's file"
        {...verbatim}
        readOnly={readOnly}
        value={(draft?.definition ? checked?.text : draft?.text) ?? ""}
        onChange={(text) => replace({ text })}
      />
      <Problems problems={problems} />
      <p className="small muted sentence">{file.data?.path}</p>
    </>
  );
}
