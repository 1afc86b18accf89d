import { queryOptions, useQuery, type Query } from "@tanstack/react-query";
import { createContext, use, useEffect } from "react";
import { call, type Input, type Output } from "../api/client";
import { queries } from "../api/queries";
import type { Pull } from "./types";

const pollMillis = 60_000;

/** Shows what GitHub last said while it is asked again. */
export function fromCache<O extends "pull.list" | "pull.get">(op: O, input: Input<O>) {
  const queryKey = [op, input];
  return queryOptions({
    queryKey,
    refetchInterval: pollMillis,
    async queryFn({ signal }): Promise<Output<O>> {
      if (!queries.getQueryData(queryKey)) {
        const known = await call(op, { ...input, cached: true }, signal);
        if (!known.cached) return known;
        queries.setQueryData(queryKey, known);
      }
      return call(op, input, signal);
    },
  });
}

const reads = ["pull.list", "pull.get", "pull.pending.get"];
const isRead = { predicate: ({ queryKey }: Query) => reads.includes(String(queryKey[0])) };

export const reread = () => queries.invalidateQueries(isRead);

/** The owner may have been away to sign in, or on GitHub itself. */
export function useRereadOnFocus() {
  useEffect(() => {
    const onFocus = () => void queries.invalidateQueries(isRead, { cancelRefetch: false });
    addEventListener("focus", onFocus);
    return () => removeEventListener("focus", onFocus);
  }, []);
}

/** Changes a pull request, and ends once the change shows. Even a failure may have changed it. */
export const change: typeof call = (op, input) => call(op, input).finally(reread);

/** The review that the owner is writing. Its comments move with the head. */
export const usePending = ({ url, head }: Pull) =>
  useQuery({
    queryKey: ["pull.pending.get", url, head.commit],
    queryFn: () => call("pull.pending.get", { pull: url }),
  });

export async function editPending(input: Input<"pull.pending.edit">) {
  const pending = await call("pull.pending.edit", input);
  const filter = { queryKey: ["pull.pending.get", input.pull] };
  await queries.cancelQueries(filter);
  queries.setQueriesData(filter, pending);
}

export interface Shown {
  pull: Pull;
  /** The thread that it shows beside. */
  thread?: string;
  /** The head commit whose diff the owner has before them. */
  seen: string;
  /** Goes to a part of the page, and there to a file or a commit. */
  go(part: Part, to?: Target): void;
}

export type Part = "conversation" | "commits" | "checks" | "files";
export type Target = { path?: string; commit?: string };

export const ShownPull = createContext<Shown | undefined>(undefined);

export function usePull() {
  const shown = use(ShownPull);
  if (!shown) throw new Error("No pull request is open.");
  return shown;
}
