import type { Output } from "../api/client";

export type Plan = Output<"rewind.preview">;
export type PlanFile = Plan["files"][number];

/** A place in a conversation to go back to. */
export interface Point {
  thread: string;
  tab: string;
  to: string;
}

export const fullPath = ({ folder, path }: PlanFile) => `${folder}/${path}`;
