import { useState } from "react";
import type { Terminal } from "../api/types";
import { TerminalView } from "./TerminalView";

/** A conversation's own terminal, which takes the keyboard as it appears. */
export default function AgentTerminal({ terminal }: { terminal: Terminal }) {
  const [finding, setFinding] = useState(0);
  return (
    <TerminalView
      terminal={terminal}
      name={terminal.title}
      selected
      focus={1}
      finding={finding}
      setFinding={setFinding}
    />
  );
}
