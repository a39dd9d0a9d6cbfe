import createClient from "openapi-fetch";
import { create } from "zustand";
import { readStored } from "@/ui/stored";
import { ApiError } from "./error";
import type { paths } from "./schema";
import type { Problem, TaskName } from "./types";

export const api = createClient<paths>({ fetch: send });

/** Counts the answered calls that may have changed something. */
export const useCalls = create(() => 0);

/** These are posted, but change nothing. Counted, a query that a poll refreshes would set off the next poll. */
const questions = ["/api/todos/preview", "/api/flow-checks"];

/** The data of a call to `api`. A refusal is thrown as an `ApiError`. */
export async function ok<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

/** What went wrong beside a call that succeeded, if anything. */
export function warningsOf(response: Response): string {
  return decodeURIComponent(response.headers.get("agentboard-warning") ?? "");
}

export function ofProject(project: string) {
  return { path: { project } };
}

export function ofName(name: string) {
  return { path: { name } };
}

/** The path parameters of a route under a task. */
export function ofTask({ project, id }: TaskName) {
  return { path: { project, id } };
}

export function storedToken() {
  return readStored<string>("token");
}

async function send(request: Request): Promise<Response> {
  const token = storedToken();
  if (token && !request.url.endsWith("/api/sign-in")) request.headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(request).catch(() => {
    throw new ApiError({
      kind: "away",
      error: "agentboard is not answering.",
      hint: "What you wrote is kept. Try again once it is back.",
    });
  });
  if (request.method !== "GET" && !questions.some((path) => request.url.endsWith(path)))
    useCalls.setState((calls) => calls + 1, true);
  if (response.ok) return response;
  // A proxy's refusal is not JSON.
  const problem: Problem | undefined = await response.json().catch(() => undefined);
  throw new ApiError(
    problem?.error
      ? problem
      : { kind: "failed", error: `The server answered with status ${response.status}.` },
  );
}

export function openSocket(path: string): WebSocket {
  const url = new URL(path, location.origin.replace(/^http/, "ws"));
  return new WebSocket(url, ["agentboard", `bearer.${storedToken()}`]);
}

const uploadLimitMiB = 25;

/** Posts a file as the whole body. One that is too large is refused before any of it is sent. */
export async function upload<T>(path: string, file: File): Promise<T> {
  if (file.size > uploadLimitMiB * 2 ** 20) {
    throw new ApiError({
      kind: "usage",
      error: `\`${file.name}\` is over the limit of ${uploadLimitMiB} MiB for one file.`,
      hint: "Put it somewhere that the agent can read, and name its path instead.",
    });
  }
  const headers = { "Content-Type": "application/octet-stream" };
  const url = `${path}?name=${encodeURIComponent(file.name)}`;
  return (await send(new Request(url, { method: "POST", headers, body: file }))).json();
}

export async function download(path: string): Promise<Blob> {
  return (await send(new Request(path))).blob();
}
