import { useEffect } from "react";
import { call } from "../api/client";
import type { Thread } from "../api/types";
import { useStore } from "../state/store";

/** The thread that the owner marked as unread last. If it is the open one, the mark stays until they come back to it. */
let marked: string | undefined;

export function markUnread({ id }: Thread) {
  marked = id;
  return call("thread.unread", { thread: id });
}

/** Takes the mark off the open thread, once the window is in front. */
export function useMarkRead(open: string | undefined) {
  const unread = useStore((store) => store.overview.threads.find(({ id }) => id === open)?.unread);
  const online = useStore((store) => store.link.status === "online");
  useEffect(() => {
    marked = undefined;
  }, [open]);
  useEffect(() => {
    if (!open || !unread || !online || marked === open) return;
    // A failure is not worth a toast: the mark stays, and the next focus or reconnection tries again.
    const read = () => void (document.hasFocus() && call("thread.read", { thread: open }).catch(() => {}));
    read();
    addEventListener("focus", read);
    return () => {
      removeEventListener("focus", read);
    };
  }, [open, unread, online]);
}
