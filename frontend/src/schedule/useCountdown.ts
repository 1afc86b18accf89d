import { useNow } from "../ui/useNow";

/** The time, drawn again often enough to count down to next: each second, once that is near. */
export function useCountdown(next: string | null | undefined): number {
  const near = next && Date.parse(next) - Date.now() < 120_000;
  useNow(near ? 1000 : 30_000);
  // The last tick may be older than a change of next.
  return Date.now();
}
