import { useCallback, useLayoutEffect, useRef, useState, type RefObject } from "react";

/** Within this many pixels of the end counts as at the end. */
const slack = 12;

/**
 * Keeps a scroller at its end while its content grows, until the reader scrolls up or lets go by other means.
 * Scrolling back to the end takes hold again.
 */
export function useFollow(scroller: RefObject<HTMLElement | null>, initially: boolean) {
  const held = useRef(initially);
  const top = useRef(0);
  const [away, setAway] = useState(false);

  const settle = useCallback(() => {
    const element = scroller.current;
    if (!element) return;
    const scrolled = element.scrollTop - top.current;
    const gap = () => element.scrollHeight - element.clientHeight - element.scrollTop;
    if (held.current) element.scrollTop = element.scrollHeight;
    else if (scrolled > 0 && gap() <= slack) held.current = true;
    top.current = element.scrollTop;
    setAway(gap() > 4 * slack);
  }, [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const onScroll = () => {
      const gap = element.scrollHeight - element.clientHeight - element.scrollTop;
      if (element.scrollTop < top.current && gap > 1) held.current = false;
      settle();
    };
    const sizes = new ResizeObserver(settle);
    sizes.observe(element);
    sizes.observe(element.firstElementChild);
    element.addEventListener("scroll", onScroll);
    return () => {
      sizes.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [scroller, settle]);

  const toEnd = useCallback(() => {
    held.current = true;
    settle();
  }, [settle]);
  const letGo = useCallback(() => {
    held.current = false;
  }, []);

  return { held, away, settle, toEnd, letGo };
}
