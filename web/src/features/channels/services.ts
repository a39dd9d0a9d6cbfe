// What each service needs, and where to find it.

import type { Schemas } from "@/api/types";

export type Settings = Schemas["ChannelSettings"];
export type Occasion = Schemas["Occasion"];

interface Service {
  label: string;
  /** Where its address is found. */
  address?: string;
  /** Where its bot's token is found, if it can take commands. */
  bot?: string;
}

export const services: Record<Schemas["ChannelKind"], Service> = {
  desktop: { label: "Desktop" },
  ntfy: { label: "ntfy", address: "The topic's, such as https://ntfy.sh/a-name-that-nobody-guesses" },
  telegram: { label: "Telegram", bot: "From @BotFather." },
  slack: {
    label: "Slack",
    address: "Your Slack app's incoming webhook.",
    bot: "It starts with xoxb-, and has chat:write.",
  },
  discord: {
    label: "Discord",
    address: "From the channel's Integrations, under Webhooks.",
    bot: "Of a bot with the Message Content intent.",
  },
  teams: { label: "Microsoft Teams", address: "Of a workflow that posts a webhook's card to a channel." },
  google_chat: { label: "Google Chat", address: "From the space's Apps and integrations." },
};

export const occasions: { value: Occasion; label: string }[] = [
  { value: "approval", label: "Requests for permission" },
  { value: "question", label: "Questions, plans and stalls" },
  { value: "failed", label: "Failures" },
  { value: "review", label: "Work to review" },
  { value: "done", label: "Work that has landed" },
  { value: "flow", label: "Messages of flows" },
  { value: "conductor", label: "What conductors pass on" },
  { value: "summary", label: "The daily summary" },
];

export const levels = [
  { value: "none", label: "Only what happened, and a link" },
  { value: "titles", label: "Titles too" },
  { value: "full", label: "Requests, questions and output too" },
] as const;

export function eventsOf({ events }: Settings): Occasion[] {
  return events ?? occasions.map(({ value }) => value).filter((it) => it !== "done");
}
