import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { call } from "../api/client";
import { saveFile } from "../api/desktop";
import type { Measure } from "../budget/limits";
import { useFresh } from "../budget/useFresh";
import { stepOf, stripes, type Dimension } from "./report";

/** The daemon reads these, so that its today decides and not the browser's. */
export interface Range {
  since: string;
  until?: string;
}

interface View {
  range: Range;
  by: Dimension;
  /** Until one is chosen it is dollars, or tokens where nothing has a price. */
  measure?: Measure;
}

/** What the screen shows. It survives a reload. */
export const useView = create<View>()(
  persist((): View => ({ range: { since: "30d" }, by: "project" }), { name: "osmia.usage" }),
);

const listed = 50;

async function read({ range, by, measure }: View) {
  const sums = await call("usage.report", { ...range, by: [by], sort: measure, top: listed });
  const { since, until, total } = sums;
  const step = stepOf(sums);
  const dated = await call("usage.report", { since, until, by: [step, by], sort: measure, top: stripes });
  return {
    sums,
    dated,
    step,
    by,
    measure: measure ?? (total.usd === 0 && total.tokens > 0 ? "tokens" : "usd"),
  } as const;
}

export type Usage = Awaited<ReturnType<typeof read>>;

export function useUsage() {
  const view = useView();
  useFresh("usage.report");
  return useQuery({ queryKey: ["usage.report", view], queryFn: () => read(view), placeholderData: keepPreviousData });
}

/** Saves every day and every value of what is on show. */
export async function exportUsage() {
  const { range, by, measure } = useView.getState();
  const { name, text } = await call("usage.export", { ...range, by: ["day", by], sort: measure });
  await saveFile(name, text);
}
