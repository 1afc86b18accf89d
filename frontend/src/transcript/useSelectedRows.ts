import { useEffect, useState } from "react";

const rowKey = (node: Node | null) =>
  (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>("[data-row]")?.dataset.row;

/** The keys of the rows in which the text selection begins and ends. */
export function useSelectedRows(): [string | undefined, string | undefined] {
  const [anchor, setAnchor] = useState<string>();
  const [focus, setFocus] = useState<string>();
  useEffect(() => {
    const changed = () => {
      const selection = getSelection();
      const range = selection?.isCollapsed === false ? selection : undefined;
      setAnchor(range && rowKey(range.anchorNode));
      setFocus(range && rowKey(range.focusNode));
    };
    document.addEventListener("selectionchange", changed);
    return () => document.removeEventListener("selectionchange", changed);
  }, []);
  return [anchor, focus];
}
