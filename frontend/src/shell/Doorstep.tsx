import type { ReactNode } from "react";
import { desktop } from "../api/desktop";
import type { Link } from "../state/store";
import { CommandLine } from "../ui/Copy";
import { Loading } from "../ui/Empty";
import { Logo } from "../ui/Logo";
import { Reconnect } from "./Banner";

/** What shows until the daemon has answered and let the page in. */
export function Doorstep({ link }: { link: Link }) {
  return (
    <main className="flex h-full flex-col pb-24">
      <div className="titlebar" />
      {link.status === "signed-out" ? (
        <Notice
          title="Sign in to Osmia"
          text={`${link.message ?? ""} Run this in a terminal to open a signed-in page.`}
        >
          <CommandLine command="osmia open --browser" />
        </Notice>
      ) : link.status === "connecting" || link.status === "online" ? (
        <Loading label="Opening Osmia…" />
      ) : (
        <Notice
          title="Osmia is not running"
          text={link.message ?? "The daemon does not answer. This page opens by itself once it does."}
        >
          {desktop ? <Reconnect /> : <CommandLine command="osmia daemon start" />}
        </Notice>
      )}
    </main>
  );
}

function Notice({ title, text, children }: { title: string; text: string; children: ReactNode }) {
  return (
    <div className="m-auto w-full max-w-96 px-6 text-center">
      <Logo className="mx-auto size-11" />
      <h1 className="mt-5 text-title font-semibold tracking-tight">{title}</h1>
      <p className="mt-2 mb-6 text-body text-balance wrap-anywhere text-muted">{text}</p>
      {children}
    </div>
  );
}
