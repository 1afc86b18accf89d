import { useQuery } from "@tanstack/react-query";
import type { ComponentType, ReactNode } from "react";
import { queries } from "../api/queries";
import { Loading } from "./Empty";

let scripts = 0;

/**
 * A component whose script loads when it first shows. React's own lazy() needs Suspense, which holds back what follows
 * a fallback for 300 ms, however soon the script arrives. A failure goes to the nearest Boundary.
 */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  waiting: (props: Props) => ReactNode = () => <Loading label="Opening…" />,
) {
  const script = {
    queryKey: ["script", scripts++],
    queryFn: load,
    staleTime: "static",
    gcTime: Infinity,
    structuralSharing: false,
  } as const;
  function Lazy(props: Props) {
    const { data } = useQuery({ ...script, throwOnError: true });
    return data ? <data.default {...props} /> : waiting(props);
  }
  return Object.assign(Lazy, { preload: () => queries.prefetchQuery(script) });
}
