import { QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { report } from "../ui/toast";
import { call, type Input, type Op } from "./client";

// The daemon is on this machine, so the browser's idea of being offline is beside the point.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

/** Reads something that the event stream does not carry. */
export const useCall = <O extends Op>(op: O, input: Input<O>) =>
  useQuery({ queryKey: [op, input], queryFn: () => call(op, input) });

/** An operation behind a control. A failure shows as a toast. */
export const useAction = <O extends Op>(op: O) =>
  useMutation({ mutationFn: (input: Input<O>) => call(op, input), onError: report });

/** A check starts each harness, so it is repeated only on request. */
export const useHarnesses = () =>
  useQuery({ queryKey: ["harness.list"], queryFn: () => call("harness.list", {}), staleTime: Infinity });

/** The harnesses and what each can do. Nothing is started to find out. */
export const useKinds = () => useCall("harness.kinds", {}).data;

export const useKind = (name: string | undefined) => useKinds()?.find((kind) => kind.name === name);
