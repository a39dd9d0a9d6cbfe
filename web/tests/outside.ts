import { expect } from "@playwright/test";
import type { World } from "./world";

/** Calls the API as an agent that was opened by hand or, given a session's token, as that session's. */
export async function asAgent(world: World, sessionToken?: string) {
  const { url } = await world.json<{ url: string }>("daemon", "status");
  const token = sessionToken ?? (await world.json<{ token: string }>("token", "create", "outside")).token;
  const headers = new Headers({ Authorization: `Bearer ${token}`, "Content-Type": "application/json" });
  if (!sessionToken) headers.set("agentboard-agent", "helper");
  return async (method: string, path: string, body?: object) => {
    const response = await fetch(new URL(`/api${path}`, url), {
      method,
      headers,
      body: JSON.stringify(body),
    });
    expect(response.ok, await response.text()).toBe(true);
  };
}
