import {
  createContext,
  use,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type ReactNode,
  type RefObject,
} from "react";

/** The element in which a diff scrolls. */
export const Scroller = createContext<RefObject<HTMLElement | null>>({ current: null });

/** Holds a place until it scrolls near. It then draws for good, so that a text selection in it lasts. */
export function Near({ height, eager, children }: { height: number; eager: boolean; children: () => ReactNode }) {
  const scroller = use(Scroller);
  const box = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const [element, root] = [box.current, scroller.current];
    if (eager || seen || !element || !root) return;
    const watch = new IntersectionObserver((entries) => setSeen(entries.some((entry) => entry.isIntersecting)), {
      root,
      rootMargin: "600px 0px",
    });
    watch.observe(element);
    return () => watch.disconnect();
  }, [eager, seen, scroller]);
  // Wrapped lines above the reader would push what they read down. The stack sees to files that are wholly above.
  const holdStill = useEffectEvent(() => {
    const [element, root] = [box.current, scroller.current];
    if (!element || !root) return;
    const { top, height: drawn } = element.getBoundingClientRect();
    const edge = root.getBoundingClientRect().top;
    const fileEnd = (element.closest("section")?.getBoundingClientRect().bottom ?? 0) - (drawn - height);
    if (drawn !== height && top + height <= edge && fileEnd > edge + 1) root.scrollTop += drawn - height;
  });
  useLayoutEffect(() => void (seen && holdStill()), [seen]);
  const drawn = eager || seen;
  return (
    <div ref={box} style={drawn ? undefined : { height }}>
      {drawn && children()}
    </div>
  );
}
