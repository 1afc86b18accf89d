import { useLayoutEffect, useMemo, useRef, useState, type RefObject } from "react";

/** Within this many pixels of the end counts as at the end. */
const slack = 12;

const gapOf = (element: HTMLElement) => element.scrollHeight - element.clientHeight - element.scrollTop;

/**
 * Keeps a scroller at its end while its content grows, until the reader scrolls up or it is told to let go.
 * Scrolling back to the end takes hold again.
 */
export function useFollow(scroller: RefObject<HTMLElement | null>, initially: boolean) {
  const held = useRef(initially);
  const top = useRef(0);
  const [away, setAway] = useState(false);

  const controls = useMemo(() => {
    function settle() {
      const element = scroller.current;
      if (!element) return;
      if (held.current) element.scrollTop = element.scrollHeight;
      top.current = element.scrollTop;
      setAway(gapOf(element) > 4 * slack);
    }
    function holdIfAtEnd() {
      if (scroller.current && gapOf(scroller.current) <= slack) held.current = true;
    }
    function scrolled(element: HTMLElement) {
      if (element.scrollTop < top.current && gapOf(element) > 1) held.current = false;
      else if (element.scrollTop > top.current) holdIfAtEnd();
      settle();
    }
    function toEnd() {
      held.current = true;
      settle();
    }
    function letGo() {
      held.current = false;
    }
    return { settle, holdIfAtEnd, scrolled, toEnd, letGo };
  }, [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const onScroll = () => controls.scrolled(element);
    // The wheel is heard before its scroll, which a fast stream could otherwise undo.
    const onWheel = (event: WheelEvent) => {
      if (event.deltaY > 0) controls.holdIfAtEnd();
      else if (event.deltaY < 0 && element.scrollTop > 0) controls.letGo();
    };
    const sizes = new ResizeObserver(controls.settle);
    sizes.observe(element);
    sizes.observe(element.firstElementChild);
    element.addEventListener("scroll", onScroll);
    element.addEventListener("wheel", onWheel, { passive: true });
    return () => {
      sizes.disconnect();
      element.removeEventListener("scroll", onScroll);
      element.removeEventListener("wheel", onWheel);
    };
  }, [scroller, controls]);

  return { held, away, ...controls };
}
