// Signing in, and keeping the live state current for as long as the page is open.

import { create } from "zustand";
import { shallow } from "zustand/shallow";
import { setAppearance } from "@/ui/appearance";
import { useOwnKeys } from "@/ui/shortcuts";
import { subscribeToStored, writeStored } from "@/ui/stored";
import { applied } from "./board-state";
import { api, ok, openSocket, storedToken } from "./client";
import { type ApiError, hasKind } from "./error";
import { useLive, usePreviews } from "./live";
import { refetchPushed } from "./queries";
import type { Live } from "./types";

interface Connection {
  status: "connecting" | "live" | "away" | "signed_out";
  /** The state has arrived at least once. */
  loaded: boolean;
  /** Why the link or the token was not taken. */
  refusal?: ApiError;
  /** While it is away: what the daemon says, if it is there but cannot give the state. */
  failure?: ApiError;
}

export const useConnection = create<Connection>(() => ({ status: "connecting", loaded: false }));

const retryMilliseconds = 1000;
/** The daemon says something every 15 seconds. A socket whose other end has gone may never close. */
const longestSilence = 40_000;

export async function connect() {
  await signInFromLink();
  listen();
  // Opening a new link in this tab changes only the fragment, and another tab may sign in too.
  addEventListener("hashchange", signInFromLink);
  let token = storedToken();
  subscribeToStored(() => {
    if (token === storedToken()) return;
    token = storedToken();
    if (useConnection.getState().status === "signed_out") listen();
  });
}

async function signInFromLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  try {
    const { token } = await ok(api.POST("/api/sign-in", { body: { code, token: storedToken() } }));
    writeStored("token", token);
  } catch (refusal) {
    useConnection.setState({ refusal: refusal as ApiError });
  }
}

function listen() {
  if (!storedToken()) return useConnection.setState({ status: "signed_out" });
  if (useConnection.getState().status === "signed_out") useConnection.setState({ status: "connecting" });
  const socket = openSocket("/api/live");
  const listening = new AbortController();
  const { signal } = listening;
  let heardAt = Date.now();
  const checkSilence = () => Date.now() - heardAt > longestSilence && onLost();
  const watch = setInterval(checkSilence, retryMilliseconds);
  async function onLost() {
    listening.abort();
    clearInterval(watch);
    socket.close();
    if (await isAnswering()) setTimeout(listen, retryMilliseconds);
  }
  function onMessage({ data }: MessageEvent<string>) {
    heardAt = Date.now();
    receive(JSON.parse(data));
  }
  socket.addEventListener("message", onMessage, { signal });
  socket.addEventListener("close", onLost, { signal });
  // Timers stand still in a hidden tab and on a sleeping phone.
  document.addEventListener("visibilitychange", checkSilence, { signal });
  addEventListener("online", checkSilence, { signal });
}

/** Waits out the daemon's absence. A socket does not say why it closed, but a plain request does. */
async function isAnswering(): Promise<boolean> {
  useConnection.setState({ status: "away" });
  for (;;) {
    try {
      await api.GET("/api/live", { signal: AbortSignal.timeout(longestSilence) });
      return true;
    } catch (error) {
      if (hasKind(error, "unauthorized", "forbidden")) {
        useConnection.setState(({ refusal }) => ({ status: "signed_out", refusal: refusal ?? error }));
        return false;
      }
      useConnection.setState({ failure: hasKind(error, "failed") ? error : undefined });
      await new Promise((resolve) => setTimeout(resolve, retryMilliseconds));
    }
  }
}

function receive(live: Live) {
  if (live.preferences) {
    setAppearance(live.preferences.appearance);
    useOwnKeys.setState(live.preferences.shortcuts, true);
  }
  const state = applied(useLive.getState(), live);
  if (!shallow(state, useLive.getState())) useLive.setState(state);
  const previews = Object.fromEntries(live.previews.map(({ session, lines }) => [session, lines]));
  if (live.whole) {
    usePreviews.setState(previews, true);
    useConnection.setState({ status: "live", loaded: true, refusal: undefined, failure: undefined });
  } else if (live.previews.length > 0) {
    usePreviews.setState(previews);
  }
  void refetchPushed(live);
}
