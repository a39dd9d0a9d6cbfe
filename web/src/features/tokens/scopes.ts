import type { Scope } from "@/api/types";

/** What each one allows. */
export const scopes: Record<Scope, string> = {
  read: "Look at everything",
  "tasks:create": "Add and queue tasks",
  "groups:create": "Add batches",
  "tasks:message": "Comment on tasks",
  "vault:write": "Edit tasks and notes",
  "tasks:control": "Start, stop and move tasks",
  "tasks:merge": "Merge and accept work",
  "approvals:answer": "Answer requests and questions",
  "approvals:dangerous": "Allow dangerous requests",
  "sessions:control": "Use terminals, and so a shell",
  "agents:message": "Message and start agents",
  "flows:run": "Run flows",
  admin: "Change settings and tokens",
  "projects:read": "Only list projects",
  "agents:read": "Only list agents",
  "orchestrations:create": "Only add orchestrations",
  "orchestrations:read": "Only read orchestrations",
  "orchestrations:message": "Only message orchestrations",
};
