import { Hourglass, KeyRound, Lock, SquareTerminal } from "lucide-react";
import { hasCode } from "../api/client";
import { openOutside } from "../api/desktop";
import { Button } from "../ui/Button";
import { CommandLine } from "../ui/Copy";
import { Empty, Failed } from "../ui/Empty";

/** Why GitHub gave nothing, and what to do about it. */
export function Trouble({ title, error, retry }: { title: string; error: Error; retry(): void }) {
  const again = <Button onClick={() => retry()}>Try again</Button>;
  const [login, host] = /gh auth login(?: --hostname ([\w.:-]*\w))?/.exec(error.message) ?? [];
  if (login && hasCode(error, "forbidden")) {
    return (
      <Empty icon={KeyRound} title={`Sign in to ${host ?? "GitHub"}`} action={again}>
        <p className="mb-4">Osmia uses the GitHub CLI's sign-in. Run this in a terminal:</p>
        <CommandLine command={login} />
      </Empty>
    );
  }
  if (login && hasCode(error, "invalid")) {
    const get = <Button onClick={() => openOutside("https://cli.github.com")}>Get gh</Button>;
    return (
      <Empty
        icon={SquareTerminal}
        title="Install the GitHub CLI"
        action={
          <>
            {get}
            {again}
          </>
        }
      >
        <p className="mb-4">
          Osmia reaches GitHub with the sign-in of gh, which is not on your login shell's PATH. Install it, then run:
        </p>
        <CommandLine command={login} />
      </Empty>
    );
  }
  if (hasCode(error, "too-many")) {
    return (
      <Empty icon={Hourglass} title="Waiting for GitHub" action={again}>
        {error.message} This page checks each minute.
      </Empty>
    );
  }
  if (hasCode(error, "not-found") || hasCode(error, "forbidden")) {
    return (
      <Empty icon={Lock} title="Not found, or no access" action={again}>
        {error.message}
      </Empty>
    );
  }
  return <Failed title={title} message={error.message} retry={retry} />;
}
