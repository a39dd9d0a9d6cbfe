import { api, ofName, ok } from "@/api/client";
import { caughtUp } from "@/api/connection";
import type { Schemas } from "@/api/types";

export function turn(body: Schemas["PhoneSwitch"]) {
  return ok(api.PUT("/api/phone", { body }));
}

export function offerPairing(body: Schemas["NewPairing"]) {
  return ok(api.POST("/api/phone/pairings", { body }));
}

export function changeGrant(name: string, body: Schemas["Grant"]) {
  return ok(api.PUT("/api/phone/devices/{name}", { params: ofName(name), body }));
}

export function revoke(name: string) {
  return ok(api.DELETE("/api/phone/devices/{name}", { params: ofName(name) })).then(caughtUp);
}
