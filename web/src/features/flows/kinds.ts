// Each kind of step and trigger: how it looks, and the fields of its panel.

import {
  Bell,
  Bot,
  CalendarClock,
  CircleCheck,
  CircleDot,
  Clock,
  GitPullRequestArrow,
  Hand,
  Lightbulb,
  type LucideIcon,
  MessageSquare,
  Radio,
  Split,
  SquareTerminal,
  Timer,
  Webhook,
} from "lucide-react";
import type { Schemas } from "@/api/types";

export type Definition = Schemas["FlowDefinition"];
export type Step = Schemas["FlowStep"];
export type Trigger = Schemas["FlowTrigger"];
export type Outlet = "" | "error" | "yes" | "no";
/** What is known by name elsewhere, and chosen from a list. */
export type Named = "project" | "agent" | "secret" | "channel" | "conductor" | "work" | "place";

export interface FieldSpec {
  key: keyof Step | keyof Trigger | keyof Definition;
  label: string;
  type: "text" | "code" | "long" | "time" | "number" | "switch" | "list" | "routes" | Named | string[];
  /** It takes several names. */
  many?: boolean;
  /** What holds without it. */
  usual?: string;
  hint?: string;
}

export interface Kind {
  label: string;
  icon: LucideIcon;
  outlets: Outlet[];
  /** The first that has a value stands on its node. */
  fields: FieldSpec[];
  /** What a new one starts with. */
  start?: object;
}

const project: FieldSpec = { key: "project", label: "Project", type: "project", usual: "The flow's" };
const agent: FieldSpec = { key: "agent", label: "Agent", type: "agent", usual: "Automatic" };
const minutes = (usual: string): FieldSpec => ({
  key: "minutes",
  label: "Time limit in minutes",
  type: "number",
  usual,
});

export const stepKinds: Record<Step["kind"], Kind> = {
  agent: {
    label: "Agent",
    icon: Bot,
    outlets: ["", "error"],
    fields: [
      {
        key: "prompt",
        label: "Prompt",
        type: "long",
        hint: "Its first line is the task's title. It is also told of each earlier step.",
      },
      { key: "in", label: "Works in", type: "place", usual: "A new worktree" },
      agent,
      { key: "model", label: "Model", type: ["light", "heavy"], usual: "Normal" },
      minutes("60"),
      { key: "group", label: "Group", type: "text", usual: "None" },
      project,
      { key: "resolves", label: "It resolves the run's issue", type: "switch" },
    ],
  },
  command: {
    label: "Command",
    icon: SquareTerminal,
    outlets: ["", "error"],
    fields: [
      {
        key: "run",
        label: "Command",
        type: "code",
        hint: "$AGENTBOARD_TEXT has what set the flow off, and $NAME a secret.",
      },
      { key: "in", label: "Runs in", type: "work", usual: "Your checkout" },
      minutes("10"),
      { key: "secrets", label: "Secrets besides those that it names", type: "secret", many: true },
      project,
    ],
  },
  decision: {
    label: "Decision",
    icon: Split,
    outlets: ["yes", "no", "error"],
    fields: [
      { key: "question", label: "Question", type: "long", hint: "A light model answers yes or no." },
      agent,
      project,
    ],
  },
  notify: {
    label: "Notify",
    icon: Bell,
    outlets: [""],
    fields: [
      { key: "message", label: "Message", type: "long" },
      { key: "summary", label: "Send the day's summary", type: "switch" },
      { key: "channels", label: "Only to", type: "channel", many: true },
    ],
  },
  pull_request: {
    label: "Pull request",
    icon: GitPullRequestArrow,
    outlets: ["", "error"],
    fields: [
      { key: "of", label: "For the work of", type: "work", usual: "The agent before it" },
      { key: "draft", label: "Open it as a draft", type: "switch" },
    ],
  },
  concept: {
    label: "Concept",
    icon: Lightbulb,
    outlets: [""],
    fields: [{ key: "text", label: "Idea", type: "long", hint: "It never runs. What follows it goes on." }],
  },
};

const missed: FieldSpec = {
  key: "missed",
  label: "Times that are missed",
  type: ["skip"],
  usual: "One run makes up for them",
};
const match: FieldSpec = { key: "match", label: "Only if it holds", type: "text", usual: "Anything" };
const outsiders: FieldSpec = { key: "outsiders", label: "Outsiders may set it off too", type: "switch" };
const secret: FieldSpec = { key: "secret", label: "Secret", type: "secret", usual: "Choose one" };
const channel: FieldSpec = { key: "channel", label: "Channel", type: "channel", usual: "Choose one" };
const conductor: FieldSpec = {
  key: "conductor",
  label: "Wakes the conductor",
  type: "conductor",
  usual: "None",
};
const routes: FieldSpec = {
  key: "routes",
  label: "Or by sender",
  type: "routes",
  hint: "SENDER=CONDUCTOR on each line. *@domain is all of a domain.",
};

function trigger(label: string, icon: LucideIcon, fields: FieldSpec[], start?: object): Kind {
  return { label, icon, outlets: [""], fields, start };
}

export const triggerKinds: Record<Trigger["kind"], Kind> = {
  manual: trigger("By hand", Hand, []),
  every: trigger(
    "Every so often",
    Timer,
    [{ key: "minutes", label: "Minutes", type: "number" }, missed, conductor],
    { minutes: 60 },
  ),
  daily: trigger(
    "Daily",
    Clock,
    [{ key: "at", label: "At", type: "time", hint: "On this machine's clock." }, missed, conductor],
    { at: "09:00" },
  ),
  cron: trigger(
    "Cron",
    CalendarClock,
    [
      { key: "cron", label: "Pattern", type: "code", hint: "Minute, hour, day, month, weekday." },
      missed,
      conductor,
    ],
    { cron: "0 9 * * MON-FRI" },
  ),
  task: trigger("A task finishes", CircleCheck, [
    { key: "on", label: "When it is", type: ["done", "failed", "any"], usual: "Ready" },
    match,
    conductor,
  ]),
  issue: trigger("An issue opens", CircleDot, [
    { key: "label", label: "With the label", type: "text", usual: "Any" },
    { key: "minutes", label: "Minutes between looks", type: "number", usual: "15" },
    match,
    outsiders,
    conductor,
    routes,
  ]),
  webhook: trigger("Webhook", Webhook, [secret, match, conductor, routes]),
  github: trigger("GitHub webhook", Webhook, [
    { key: "events", label: "Events", type: "list", usual: "push, issues.opened" },
    secret,
    match,
    outsiders,
    conductor,
    routes,
  ]),
  ntfy: trigger("ntfy topic", Radio, [channel, match, conductor]),
  slack: trigger("Slack channel", MessageSquare, [channel, match, conductor, routes]),
};

export const flowFields: FieldSpec[] = [
  { key: "description", label: "Description", type: "long" },
  { ...project, usual: "Not set" },
  { key: "parallel", label: "Runs at once", type: "number", usual: "1" },
  { key: "limit", label: "Most runs that events start in a day", type: "number", usual: "100" },
];

export const outletNames: Record<Outlet, string> = { "": "Then", error: "On error", yes: "Yes", no: "No" };
