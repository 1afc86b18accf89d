import { PanelLeft } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { usePrefs } from "../state/prefs";
import { IconButton } from "../ui/Button";
import { useNarrow } from "../ui/media";
import { Banner } from "./Banner";
import { hasTrafficLights, shortcut, toggleSidebar } from "./layout";

interface Props {
  title: string;
  /** What follows the title in the title bar. */
  bar?: ReactNode;
  children: ReactNode;
}

/** The title bar and frame of every screen beside the sidebar. */
export function Page({ title, bar, children }: Props) {
  const narrow = useNarrow();
  const alone = !usePrefs((prefs) => prefs.sidebar) || narrow;
  useEffect(() => {
    document.title = `${title} · Osmia`;
  }, [title]);
  return (
    <>
      <header
        className={`titlebar gap-2 border-b border-line pr-2.5 ${!alone ? "pl-5" : hasTrafficLights ? "pl-22" : "pl-2.5"}`}
      >
        {alone && (
          <IconButton label="Show sidebar" icon={PanelLeft} keys={shortcut("toggle-sidebar")} onClick={toggleSidebar} />
        )}
        <h1 className="truncate font-semibold">{title}</h1>
        {bar}
      </header>
      <Banner />
      {children}
    </>
  );
}

/** A screen's scrolling column of cards. */
export function Sheet({ children }: { children: ReactNode }) {
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="column flex flex-col gap-6 py-8 narrow:py-4">{children}</div>
    </div>
  );
}
