import { useEffect } from "react";
import type { Op } from "../api/client";
import { queries } from "../api/queries";
import { useStore } from "../state/store";

/**
 * Keeps an operation's queries up to date, since spending has no event of its own. They are read again
 * soon after anything else changes, and now and then for midnight and for what the CLI does.
 */
export function useFresh(op: Op) {
  useEffect(() => {
    let soon: number | undefined;
    function reread() {
      soon = undefined;
      void queries.invalidateQueries({ queryKey: [op] }, { cancelRefetch: false });
    }
    const unsubscribe = useStore.subscribe((now, before) => {
      if (now.overview.cursor !== before.overview.cursor) soon ??= window.setTimeout(reread, 1000);
    });
    const regular = setInterval(() => document.hidden || reread(), 20_000);
    return () => {
      unsubscribe();
      clearTimeout(soon);
      clearInterval(regular);
    };
  }, [op]);
}
