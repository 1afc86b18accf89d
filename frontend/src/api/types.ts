import type { components } from "./schema";

type Schemas = components["schemas"];

export type Conversation = Schemas["Conversation"];
export type Failure = Schemas["Error"];
export type Harness = Schemas["Harness"];
export type InboxItem = Schemas["InboxItem"];
export type Item = Schemas["Item"];
export type LogPage = Schemas["LogPage"];
export type Overview = Schemas["Overview"];
export type Project = Schemas["Project"];
export type Prompt = Schemas["Prompt"];
export type Rule = Schemas["Rule"];
export type Schedule = Schemas["Schedule"];
export type Session = Schemas["Session"];
export type Terminal = Schemas["Terminal"];
export type Thread = Schemas["Thread"];
export type Tool = Schemas["Tool"];
export type Mode = Conversation["permissions"];
export type ThreadState = Thread["state"];

export interface Change {
  topic: "project" | "thread" | "inbox" | "schedule" | "terminal" | "queue" | "item" | "live" | "delta" | "ready";
  cursor?: number;
  id?: string;
  gone?: boolean;
  project?: Project;
  thread?: Thread;
  inbox?: InboxItem;
  schedule?: Schedule;
  terminal?: Terminal;
  queue?: Prompt[];
  item?: Item;
  text?: string;
}
