import { writeStored } from "@/ui/stored";
import { api, ok, storedToken } from "./client";

/** The code of a link, or of its fragment. */
export function codeIn(link: string): string | null {
  return new URLSearchParams(link.split("#")[1]).get("code");
}

/** Trades a code for this browser's token. */
export async function signIn(code: string) {
  const { token } = await ok(api.POST("/api/sign-in", { body: { code, token: storedToken() } }));
  writeStored("token", token);
}
