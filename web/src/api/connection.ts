// Signing in, and keeping the live state current for as long as the page is open.

import { create } from "zustand";
import { shallow } from "zustand/shallow";
import { setAppearance } from "@/ui/appearance";
import { useOwnKeys } from "@/ui/shortcuts";
import { subscribeToStored } from "@/ui/stored";
import { applied } from "./board-state";
import { api, ok, storedToken, useCalls } from "./client";
import { ApiError, hasKind } from "./error";
import { useLive, usePreviews } from "./live";
import { asChange, nextPoll } from "./polling";
import { refetchPushed } from "./queries";
import { codeIn, signIn } from "./sign-in";
import { listen, longestSilence } from "./socket";
import type { Live } from "./types";

interface Connection {
  status: "connecting" | "live" | "away" | "signed_out";
  /** The state has arrived at least once. */
  loaded: boolean;
  /** The daemon answers, but no WebSocket gets through. */
  isPolling: boolean;
  /** Why the link or the token was not taken. */
  refusal?: ApiError;
  /** While it is away: what the daemon says, if it is there but cannot give the state. */
  failure?: ApiError;
}

export const useConnection = create<Connection>(() => ({
  status: "connecting",
  loaded: false,
  isPolling: false,
}));

/** How many of the page's own calls the live state shows. */
const useShownCalls = create(() => 0);

/**
 * Waits until the live state shows what the calls so far have changed, or the daemon is away. An answer can come
 * before its push, so a control that let go of its new value at the answer would jump back for a moment.
 */
export function caughtUp(): Promise<void> {
  const calls = useCalls.getState();
  return new Promise((resolve) => {
    const subscriptions = [useShownCalls.subscribe(look), useConnection.subscribe(look)];
    function look() {
      if (useShownCalls.getState() < calls && useConnection.getState().status === "live") return;
      for (const unsubscribe of subscriptions) unsubscribe();
      resolve();
    }
    look();
  });
}

const retryMilliseconds = 1000;
/** For a socket that may never open, and that the page is waiting for. */
const openingMilliseconds = 5000;
const mostPollsBetweenSockets = 20;

const pause = () => new Promise((resolve) => setTimeout(resolve, retryMilliseconds));
const isSignedOut = () => useConnection.getState().status === "signed_out";

export async function connect() {
  await signInFromLink();
  void keepCurrent();
  // Opening a new link in this tab changes only the fragment, and another tab may sign in too.
  addEventListener("hashchange", signInFromLink);
  let token = storedToken();
  subscribeToStored(() => {
    if (token === storedToken()) return;
    token = storedToken();
    if (isSignedOut()) void keepCurrent();
  });
}

async function signInFromLink() {
  const code = codeIn(location.hash);
  if (!code) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  await signIn(code).catch((refusal: ApiError) => useConnection.setState({ refusal }));
}

/** Runs until the page is signed out. */
async function keepCurrent() {
  useConnection.setState({ status: storedToken() ? "connecting" : "signed_out" });
  let polls = 1;
  while (!isSignedOut()) {
    const { loaded, isPolling } = useConnection.getState();
    const wasOpen = await listen(onPush, loaded && !isPolling ? longestSilence : openingMilliseconds);
    if (wasOpen) useConnection.setState({ status: "away" });
    const hasWaited = await fetchState();
    if (isSignedOut()) return;
    if (wasOpen || hasWaited) {
      polls = 1;
      await pause();
      continue;
    }
    useConnection.setState({ isPolling: true });
    for (let left = polls; left > 0 && !isSignedOut(); left--) await nextPoll().then(fetchState);
    polls = Math.min(polls * 4, mostPollsBetweenSockets);
  }
}

/**
 * Waits out the daemon's absence, and says whether there was one. A socket does not say why it closed, but
 * a plain request does.
 */
async function fetchState(): Promise<boolean> {
  for (let hasWaited = false; ; ) {
    const [token, calls] = [storedToken(), useCalls.getState()];
    try {
      const live = await ok(api.GET("/api/live", { signal: AbortSignal.timeout(longestSilence) }));
      // It may be from before that call, and would take back what the page shows of it.
      if (calls !== useCalls.getState()) continue;
      const { status, isPolling } = useConnection.getState();
      receive(status === "live" && isPolling ? asChange(useLive.getState(), live) : live);
      useShownCalls.setState(calls, true);
      return hasWaited;
    } catch (error) {
      if (token !== storedToken()) continue;
      if (hasKind(error, "unauthorized", "forbidden")) {
        // What the daemon advises about a token is for scripts.
        const why =
          error.kind === "forbidden" ? error : new ApiError({ kind: error.kind, error: error.message });
        useConnection.setState(({ refusal }) => ({ status: "signed_out", refusal: refusal ?? why }));
        return hasWaited;
      }
      const failure = hasKind(error, "failed", "unavailable", "too_often") ? error : undefined;
      useConnection.setState({ status: "away", failure });
      hasWaited = true;
      await pause();
    }
  }
}

function onPush(live: Live) {
  if (live.whole) useConnection.setState({ isPolling: false });
  receive(live);
  if (live.caughtUp) useShownCalls.setState(live.caughtUp, true);
}

function receive(live: Live) {
  // This page's code is the last version's, whose other files are gone. Drafts are stored.
  const version = useLive.getState().updates?.version;
  if (version && live.updates && live.updates.version !== version) return location.reload();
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
