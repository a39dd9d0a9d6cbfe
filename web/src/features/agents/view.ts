/** The part of the Agents page that is in the URL. */
export interface View {
  dialog?: "install" | "sign-in" | "open";
  agent?: string;
  server?: string;
  model?: string;
  /** The install or sign-in whose terminal is on show. */
  session?: string;
}

export type Show = (view: View) => void;
