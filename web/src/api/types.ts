import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Account = Schemas["Account"];
export type Action = Schemas["Action"];
export type AgentStatus = Schemas["AgentStatus"];
export type Approval = Schemas["Approval"];
export type Attention = Schemas["Attention"];
export type Binned = Schemas["Binned"];
export type BudgetStatus = Schemas["BudgetStatus"];
export type Channel = Schemas["Channel"];
export type Flow = Schemas["Flow"];
export type Folder = Schemas["Folder"];
export type Group = Schemas["Group"];
export type Host = Schemas["Host"];
export type Issue = Schemas["Issue"];
export type Live = Schemas["Live"];
export type McpServer = Schemas["McpServer"];
export type Note = Schemas["LinkedNote"];
export type Priority = Schemas["Priority"];
export type Problem = Schemas["Error"];
export type Project = Schemas["Project"];
export type PullRequest = Schemas["PullRequest"];
export type Question = Schemas["Question"];
export type Run = Schemas["Run"];
export type Scope = Schemas["Scope"];
export type Session = Schemas["Session"];
export type Setting = Schemas["Setting"];
export type Skill = Schemas["Skill"];
export type Span = Schemas["Span"];
export type Task = Schemas["Task"];
export type TaskName = Schemas["TaskName"];
export type Template = Schemas["Template"];
export type TimelineEntry = Schemas["TimelineEntry"];
export type Usage = Schemas["Usage"];

/** What a new session is to run, where that has been chosen already. */
export type SessionPreset = { agent: string; local?: Schemas["LocalModel"] };
