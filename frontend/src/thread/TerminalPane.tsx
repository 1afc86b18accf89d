import type { Thread } from "../api/types";
import { usePrefs } from "../state/prefs";
import { Boundary } from "../ui/Boundary";
import { lazy } from "../ui/lazy";
import { Resizer } from "../ui/Resizer";

const TerminalDrawer = lazy(() => import("../terminal/TerminalDrawer"));

export function TerminalPane({ thread }: { thread: Thread }) {
  const height = usePrefs((prefs) => prefs.terminalHeight);
  return (
    <section
      aria-label="Terminal pane"
      style={{ height }}
      className="relative flex max-h-[70vh] shrink-0 flex-col border-t border-line"
    >
      <Resizer
        label="Terminal height"
        edge="top"
        size={height}
        min={120}
        max={Math.round(innerHeight * 0.7)}
        onResize={(terminalHeight) => usePrefs.setState({ terminalHeight })}
      />
      <Boundary>
        <TerminalDrawer thread={thread} />
      </Boundary>
    </section>
  );
}
