import { api, ofName, ok } from "@/api/client";
import { useLive } from "@/api/live";
import type { Schemas } from "@/api/types";

// Without it, a switch would jump back between the answer and the push.
const show = (phone: Schemas["PhoneAccess"]) => useLive.setState({ phone });

export function turn(body: Schemas["PhoneSwitch"]) {
  return ok(api.PUT("/api/phone", { body })).then(show);
}

export function offerPairing(body: Schemas["NewPairing"]) {
  return ok(api.POST("/api/phone/pairings", { body }));
}

export function changeGrant(name: string, body: Schemas["Grant"]) {
  return ok(api.PUT("/api/phone/devices/{name}", { params: ofName(name), body })).then(show);
}

export function revoke(name: string) {
  return ok(api.DELETE("/api/phone/devices/{name}", { params: ofName(name) })).then(show);
}
