use agentboard_engine::Flows;
use agentboard_model::{
    FlowRunId, Output, Scope,
    flow::{
        ChangedFlow, CheckedFlow, DailySummary, Flow, FlowChange, FlowDraft, FlowFile, FlowRun, FlowRunRow,
        FlowWish, NewFlow, NewFlowRun, templates::FlowTemplate,
    },
};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(
        list_flows,
        get_flow,
        save_flow,
        change_flow,
        remove_flow,
        get_flow_file,
        list_flow_runs,
        run_flow,
        get_flow_run,
        stop_flow_run,
        step_output,
        list_flow_templates,
        check_flow,
        design_flow,
        fix_issue,
        set_daily_summary
    )
}

#[utoipa::path(get, path = "/api/flows", responses((status = OK, body = Vec<Flow>)))]
async fn list_flows(app: State, caller: Caller) -> Reply<Vec<Flow>> {
    caller.require_person()?;
    Ok(Json(app.engine.flows.list().await?))
}

#[utoipa::path(get, path = "/api/flows/{name}", params(("name" = String, Path)), responses((status = OK, body = Flow)))]
async fn get_flow(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Flow> {
    caller.require_person()?;
    Ok(Json(app.engine.flows.get(&name).await?))
}

#[utoipa::path(get, path = "/api/flows/{name}/file", params(("name" = String, Path)), responses((status = OK, body = FlowFile)))]
async fn get_flow_file(app: State, caller: Caller, Path(name): Path<String>) -> Reply<FlowFile> {
    caller.require_person()?;
    Ok(Json(app.engine.flows.files.get(&name)?))
}

/// A flow with problems is saved too, and does not run.
#[utoipa::path(put, path = "/api/flows/{name}", params(("name" = String, Path)), request_body = NewFlow,
    responses((status = OK, body = FlowFile)))]
async fn save_flow(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(new): Body<NewFlow>,
) -> Reply<FlowFile> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.flows.save(&name, new).await?))
}

#[utoipa::path(patch, path = "/api/flows/{name}", params(("name" = String, Path)), request_body = FlowChange,
    responses((status = OK, body = ChangedFlow)))]
async fn change_flow(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(change): Body<FlowChange>,
) -> Reply<ChangedFlow> {
    caller.require(if change.enabled.is_some() { Scope::Admin } else { Scope::FlowsRun })?;
    Ok(Json(app.engine.flows.change(&name, change).await?))
}

/// Stops its runs, and returns its file as it was.
#[utoipa::path(delete, path = "/api/flows/{name}", params(("name" = String, Path)), responses((status = OK, body = FlowFile)))]
async fn remove_flow(app: State, caller: Caller, Path(name): Path<String>) -> Reply<FlowFile> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.flows.remove(&name).await?))
}

/// The latest first.
#[utoipa::path(get, path = "/api/flows/{name}/runs", params(("name" = String, Path)), responses((status = OK, body = Vec<FlowRunRow>)))]
async fn list_flow_runs(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Vec<FlowRunRow>> {
    caller.require_person()?;
    Ok(Json(app.engine.flows.runs_of(&name).await?))
}

#[utoipa::path(post, path = "/api/flows/{name}/runs", params(("name" = String, Path)), request_body = NewFlowRun,
    responses((status = OK, body = FlowRun)))]
async fn run_flow(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(new): Body<NewFlowRun>,
) -> Reply<FlowRun> {
    caller.require(Scope::FlowsRun)?;
    Ok(Json(app.engine.flows.run(&caller, &name, new).await?))
}

#[utoipa::path(get, path = "/api/flow-runs/{id}", params(("id" = String, Path)), responses((status = OK, body = FlowRun)))]
async fn get_flow_run(app: State, caller: Caller, Path(id): Path<FlowRunId>) -> Reply<FlowRun> {
    caller.require_person()?;
    Ok(Json(app.engine.flows.get_run(&id).await?))
}

/// Ends its commands and stops its tasks, whose work is kept.
#[utoipa::path(post, path = "/api/flow-runs/{id}/stop", params(("id" = String, Path)), responses((status = OK, body = FlowRun)))]
async fn stop_flow_run(app: State, caller: Caller, Path(id): Path<FlowRunId>) -> Reply<FlowRun> {
    caller.require(Scope::FlowsRun)?;
    Ok(Json(app.engine.flows.stop(&id).await?))
}

#[utoipa::path(get, path = "/api/flow-runs/{id}/steps/{step}/output", params(("id" = String, Path), ("step" = String, Path)),
    responses((status = OK, body = Output)))]
async fn step_output(
    app: State,
    caller: Caller,
    Path((id, step)): Path<(FlowRunId, String)>,
) -> Reply<Output> {
    caller.require_person()?;
    Ok(Json(app.engine.flows.output(&id, &step).await?))
}

#[utoipa::path(get, path = "/api/flow-templates", responses((status = OK, body = Vec<FlowTemplate>)))]
async fn list_flow_templates() -> Json<Vec<FlowTemplate>> {
    Json(Flows::templates())
}

/// A draft's text, its problems and its explanation. Nothing is saved.
#[utoipa::path(post, path = "/api/flow-checks", request_body = FlowDraft, responses((status = OK, body = CheckedFlow)))]
async fn check_flow(app: State, caller: Caller, Body(draft): Body<FlowDraft>) -> Reply<CheckedFlow> {
    caller.require(Scope::FlowsRun)?;
    Ok(Json(app.engine.flows.files.check(draft)?))
}

/// Has a model write or change a draft. Nothing is saved.
#[utoipa::path(post, path = "/api/flow-designs", request_body = FlowWish, responses((status = OK, body = CheckedFlow)))]
async fn design_flow(app: State, caller: Caller, Body(wish): Body<FlowWish>) -> Reply<CheckedFlow> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.flows.design(wish).await?))
}

/// Runs the project's flow that resolves an issue, which is made from the template if there is none.
#[utoipa::path(post, path = "/api/projects/{project}/issue-fixes", params(("project" = String, Path)), request_body = NewFlowRun,
    responses((status = OK, body = FlowRun)))]
async fn fix_issue(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(new): Body<NewFlowRun>,
) -> Reply<FlowRun> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.flows.fix_issue(&caller, &project, new).await?))
}

/// Sets the time of the flow `daily-summary`, and makes that if need be.
#[utoipa::path(put, path = "/api/daily-summary", request_body = DailySummary, responses((status = OK, body = Flow)))]
async fn set_daily_summary(app: State, caller: Caller, Body(summary): Body<DailySummary>) -> Reply<Flow> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.flows.set_summary(summary).await?))
}
