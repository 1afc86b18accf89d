import { useEffect } from "react";
import type { Input, Op } from "../api/client";
import { useCall } from "../api/queries";
import { useStore } from "../state/store";

/** Reads again whenever a schedule changes. */
export function useFresh<O extends Op>(op: O, input: Input<O>) {
  const agenda = useStore((store) => store.overview.agenda);
  const { data, refetch } = useCall(op, input);
  useEffect(() => void refetch(), [agenda, refetch]);
  return data;
}
