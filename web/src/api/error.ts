import type { Problem } from "./types";

export class ApiError extends Error {
  readonly hint?: string;
  /** `away` means that the daemon did not answer. */
  readonly kind: Problem["kind"] | "away";

  constructor({ error, hint, kind }: Omit<Problem, "kind"> & { kind: ApiError["kind"] }) {
    super(error);
    this.hint = hint ?? undefined;
    this.kind = kind;
  }
}

export function hasKind(error: unknown, ...kinds: ApiError["kind"][]): error is ApiError {
  return error instanceof ApiError && kinds.includes(error.kind);
}
