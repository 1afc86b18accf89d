import { useEffect, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { useModalOpen } from "../ui/Modal";

const useWantsFocus = create(() => false);

/** Gives the composer the keyboard, as soon as there is one and no modal covers it. */
export const focusComposer = () => useWantsFocus.setState(true, true);

/** The composer's text area: it grows with its text, and takes the keyboard when it appears. */
export function useField(text: string) {
  const ref = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const field = ref.current;
    if (!field?.form) return;
    // The form keeps its height while the field is measured, or the transcript above would scroll.
    field.form.style.minHeight = `${field.form.offsetHeight}px`;
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight}px`;
    field.form.style.minHeight = "";
  }, [text]);

  const wanted = useWantsFocus();
  const covered = useModalOpen();
  useEffect(() => focusComposer(), []);
  useEffect(() => {
    const field = ref.current;
    if (!field || !wanted || covered) return;
    useWantsFocus.setState(false, true);
    // On a phone, focus would raise the keyboard over what there is to read.
    if (matchMedia("(pointer: coarse)").matches) return;
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }, [wanted, covered]);
  return ref;
}
