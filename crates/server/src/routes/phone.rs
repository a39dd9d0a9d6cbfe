use agentboard_model::{Grant, NewPairing, Pairing, PhoneAccess, PhoneSwitch, Scope};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(get_phone, switch_phone, offer_pairing, grant_device, unpair_device)
}

#[utoipa::path(get, path = "/api/phone", responses((status = OK, body = PhoneAccess)))]
async fn get_phone(app: State, caller: Caller) -> Reply<PhoneAccess> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.phone.access().await?))
}

/// Turns phone access on or off. Devices stay paired.
#[utoipa::path(put, path = "/api/phone", request_body = PhoneSwitch, responses((status = OK, body = PhoneAccess)))]
async fn switch_phone(app: State, caller: Caller, Body(switch): Body<PhoneSwitch>) -> Reply<PhoneAccess> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.phone.turn(switch).await?))
}

/// A link that pairs one device, within ten minutes.
#[utoipa::path(post, path = "/api/phone/pairings", request_body = NewPairing, responses((status = OK, body = Pairing)))]
async fn offer_pairing(app: State, caller: Caller, Body(new): Body<NewPairing>) -> Reply<Pairing> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.phone.offer(&caller, new).await?))
}

#[utoipa::path(put, path = "/api/phone/devices/{name}", params(("name" = String, Path)), request_body = Grant,
    responses((status = OK, body = PhoneAccess)))]
async fn grant_device(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(grant): Body<Grant>,
) -> Reply<PhoneAccess> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.phone.grant(&caller, &name, grant).await?))
}

#[utoipa::path(delete, path = "/api/phone/devices/{name}", params(("name" = String, Path)), responses((status = OK, body = PhoneAccess)))]
async fn unpair_device(app: State, caller: Caller, Path(name): Path<String>) -> Reply<PhoneAccess> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.phone.unpair(&caller, &name).await?))
}
