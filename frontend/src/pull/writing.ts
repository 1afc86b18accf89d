import { useLayoutEffect, useRef, useState } from "react";
import { draftFor } from "../composer/draft";

/** The draft whose field takes the keyboard when it next shows. One that merely scrolls into view must not. */
let wanted: string | undefined;

/** Gives a draft the keyboard, and some text to begin with if it has none. */
export function beginWriting(name: string, text = "") {
  wanted = name;
  if (text && !draftFor(name).store.getState().text) draftFor(name).edit(text);
}

/** Whether a writer shows: from when it is asked for, or after a reload if its draft has text. */
export function useWriting(name: string) {
  const [open, setOpen] = useState(() => draftFor(name).store.getState().text !== "");
  function begin(text?: string) {
    beginWriting(name, text);
    setOpen(true);
  }
  return { open, begin, props: { name, onClose: () => setOpen(false), onReopen: () => begin() } };
}

/** Puts a paragraph at the end of a draft, and the keyboard after it. */
export function addTo(name: string, paragraph: string) {
  const draft = draftFor(name);
  beginWriting(name);
  draft.edit(`${draft.store.getState().text.trimEnd()}\n\n${paragraph}`.trimStart());
}

/** The field grows with its text, and takes the keyboard if it was asked for. */
export function useField(name: string, text: string, hidden: boolean) {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const element = field.current;
    if (!element || hidden) return;
    if (!text) element.style.height = "";
    if (element.scrollHeight > element.clientHeight) element.style.height = `${element.scrollHeight}px`;
    if (wanted !== name) return;
    wanted = undefined;
    element.focus();
    element.setSelectionRange(text.length, text.length);
  }, [name, text, hidden]);
  return field;
}

/** Before a writer closes, the keyboard goes to the line or the card that it belongs to, so that it can go on from there. */
export function leave(writer: HTMLElement | null | undefined) {
  if (!writer || !(writer.contains(document.activeElement) || document.activeElement === document.body)) return;
  const card = writer.closest("article, [role=group]");
  const line = card?.parentElement?.previousElementSibling?.querySelector<HTMLElement>("button.diff-gutter");
  (line ?? card?.querySelector("button"))?.focus({ preventScroll: true });
}
