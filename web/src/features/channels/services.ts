// What each service needs, and where to find it.

import listed from "@/api/channel-services.json";
import type { Schemas } from "@/api/types";

export type Settings = Schemas["ChannelSettings"];
export type Occasion = Schemas["Occasion"];

type Service = (typeof listed)[number];

export const services = Object.fromEntries(listed.map((service) => [service.kind, service])) as Record<
  Schemas["ChannelKind"],
  Service
>;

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
