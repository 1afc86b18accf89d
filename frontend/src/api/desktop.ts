import type { Session } from "./types";

interface NativeWindow {
  Connect(): Promise<Session>;
  StartDaemon(): Promise<void>;
  PickFolder(): Promise<string>;
  OpenURL(url: string): Promise<void>;
  Route(): Promise<string>;
}

declare global {
  interface Window {
    go?: { main: { Window: NativeWindow } };
    runtime?: {
      EventsOn(name: "navigate" | "command", listener: (value: string) => void): () => void;
      ClipboardSetText(text: string): Promise<boolean>;
    };
  }
}

/** The native window around the page. A browser has none. */
export const desktop = window.go?.main.Window;

export const isMac = navigator.userAgent.includes("Mac");

/** Opens a link in the owner's browser or mail program, never in this page. */
export function openOutside(url: string) {
  if (desktop) void desktop.OpenURL(url);
  else window.open(url, "_blank", "noopener,noreferrer");
}

export async function copyText(text: string) {
  await (window.runtime ? window.runtime.ClipboardSetText(text) : navigator.clipboard.writeText(text));
}
