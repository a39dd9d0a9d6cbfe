//! What can be asked of a task's run.

use agentboard_engine::TaskAddress;
use agentboard_model::{
    NewRace, Output, PlanApproval, Recheck, Retry, Run, Scope, Task,
    review::{Merge, Merged, MergedTask, Merges},
};
use axum::{Json, extract::rejection::JsonRejection};

use super::{Routes, routes, tasks::Which};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(
        list_runs,
        get_job_output,
        queue_task,
        start_task,
        stop_task,
        retry_task,
        approve_plan,
        check_task,
        merge_task,
        merge_tasks,
        update_task_from_base,
        revert_task,
        race_task,
        pick_task,
        accept_task,
        discard_task,
        undo_task
    )
}

/// The latest first.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}/runs", params(Which), responses((status = OK, body = Vec<Run>)))]
async fn list_runs(app: State, Path(task): Path<Which>) -> Reply<Vec<Run>> {
    Ok(Json(app.engine.runs.list(&task.address()).await?))
}

/// The last 5,000 lines of its running or latest set-up command or check.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}/output", params(Which), responses((status = OK, body = Output)))]
async fn get_job_output(app: State, Path(task): Path<Which>) -> Reply<Output> {
    Ok(Json(app.engine.runs.job_output(&task.address()).await?))
}

/// Starts it at once, even if the queue is off or full.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/start", params(Which), responses((status = OK, body = Task)))]
async fn start_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.tasks.start(&caller, &task.address()).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/queue", params(Which), responses((status = OK, body = Task)))]
async fn queue_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.tasks.queue(&caller, &task.address()).await).await
}

/// Answers once its agent and all that it started are gone.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/stop", params(Which), responses((status = OK, body = Task)))]
async fn stop_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.tasks.stop(&task.address()).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/retry", params(Which), request_body = Retry,
    responses((status = OK, body = Task)))]
async fn retry_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(retry): Body<Retry>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.tasks.retry(&caller, &task.address(), retry).await).await
}

/// Approves its agent's plan, and queues the work.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/approve-plan", params(Which), request_body = Option<PlanApproval>,
    responses((status = OK, body = Task)))]
async fn approve_plan(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    body: Result<Option<Json<PlanApproval>>, JsonRejection>,
) -> Reply<Task> {
    caller.require_answering(Scope::TasksControl)?;
    task.after(
        &app,
        &caller,
        app.engine.runs.approve_plan(&caller, &task.address(), body?.unwrap_or_default().0).await,
    )
    .await
}

/// Commits the work as it is and starts the check again, or overrides it.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/check", params(Which), request_body = Recheck,
    responses((status = OK, body = Task)))]
async fn check_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(recheck): Body<Recheck>,
) -> Reply<Task> {
    caller.require(if recheck.overridden.is_some() { Scope::TasksMerge } else { Scope::TasksControl })?;
    task.after(&app, &caller, app.engine.runs.recheck(&caller, &task.address(), recheck).await).await
}

/// Puts it in the merge queue, and answers once the work has landed, or with the cause.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/merge", params(Which), request_body = Option<Merge>,
    responses((status = OK, body = Task)))]
async fn merge_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    body: Result<Option<Json<Merge>>, JsonRejection>,
) -> Reply<Task> {
    caller.require(Scope::TasksMerge)?;
    task.after(
        &app,
        &caller,
        app.engine.tasks.merge(&caller, &task.address(), body?.unwrap_or_default().0).await,
    )
    .await
}

/// The same for several at once. Answers when each has landed or left the queue.
#[utoipa::path(post, path = "/api/merges", request_body = Merges, responses((status = OK, body = Merged)))]
async fn merge_tasks(app: State, caller: Caller, Body(merges): Body<Merges>) -> Reply<Merged> {
    caller.require(Scope::TasksMerge)?;
    let address = |MergedTask { project, id }| TaskAddress { project, id };
    Ok(Json(
        app.engine.tasks.merge_all(&caller, &Vec::from_iter(merges.tasks.into_iter().map(address))).await?,
    ))
}

/// Merges what its base has gained into its branch, once its agent has finished. Conflicts go to its agent.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/update", params(Which), responses((status = OK, body = Task)))]
async fn update_task_from_base(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.runs.update(&task.address()).await).await
}

/// Answers with a new task that takes its work back, and lands by itself unless it needs an agent.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/revert", params(Which), responses((status = OK, body = Task)))]
async fn revert_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksMerge)?;
    Ok(Json(app.engine.todos.revert(&caller, &task.address()).await?))
}

/// Makes a race of a task that has not run, and answers with its rivals.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/race", params(Which), request_body = NewRace,
    responses((status = OK, body = Vec<Task>)))]
async fn race_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewRace>,
) -> Reply<Vec<Task>> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.todos.race(&caller, &task.address(), new).await?))
}

/// Discards the others of its race. Undo on the race brings them back.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/pick", params(Which), responses((status = OK, body = Task)))]
async fn pick_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.runs.pick(&task.address()).await).await
}

/// Marks a task done that needed no change, or whose changes are in the user's checkout.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/accept", params(Which), responses((status = OK, body = Task)))]
async fn accept_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksMerge)?;
    task.after(&app, &caller, app.engine.tasks.accept(&caller, &task.address()).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/discard", params(Which), responses((status = OK, body = Task)))]
async fn discard_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.runs.discard(&task.address()).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/undo", params(Which), responses((status = OK, body = Task)))]
async fn undo_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.tasks.undo(&task.address()).await).await
}
