import { useRef, type KeyboardEvent } from "react";
import { call } from "../api/client";
import { report } from "../ui/toast";
import type { DraftKeeper } from "./draft";

/** Up in an empty composer recalls earlier prompts. Once one is edited, or the caret is moved, the arrows are its own. */
export function useHistory(draft: DraftKeeper) {
  const walk = useRef<{ prompts: Promise<string[]>; at: number; shown: string }>(undefined);

  async function step(by: number) {
    const mine = (walk.current ??= { prompts: call("prompt.history", {}), at: -1, shown: "" });
    const prompts = await mine.prompts;
    if (draft.store.getState().text !== mine.shown) return;
    mine.at = Math.max(-1, Math.min(mine.at + by, prompts.length - 1));
    draft.edit((mine.shown = prompts[mine.at] ?? ""));
    if (mine.at < 0) walk.current = undefined;
  }

  /** Reports whether it took the key. */
  return (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const { value, selectionStart } = event.currentTarget;
    if (value !== walk.current?.shown) walk.current = undefined;
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || event.shiftKey || event.metaKey || event.altKey || selectionStart < value.length) return false;
    if (!walk.current && (value !== "" || by < 0)) return false;
    step(by).catch((error: unknown) => {
      walk.current = undefined;
      report(error);
    });
    return true;
  };
}
