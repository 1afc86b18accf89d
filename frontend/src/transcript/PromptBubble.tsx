import { Bot, CircleAlert, Clock } from "lucide-react";
import { useState } from "react";
import type { Item } from "../api/types";
import { clock } from "../ui/format";
import { deliveryWords, wasLost } from "./turn";

const previewLength = 1500;
const caption = "flex items-center gap-1.5 px-1 text-sm";

interface Props {
  prompt: Pick<Item, "text" | "time" | "origin" | "delivery">;
  /** The harness has yet to confirm it. */
  sending?: boolean;
}

export function PromptBubble({ prompt: { text, time, origin, delivery }, sending }: Props) {
  const [whole, setWhole] = useState(text.length <= previewLength);
  return (
    <article
      aria-label={sending ? "Prompt being sent" : "Your prompt"}
      className="flex flex-col items-end gap-1 pt-3 pb-2.5"
    >
      {origin === "schedule" && (
        <span className={`${caption} font-medium text-accent-ink`}>
          <Clock className="size-3.5" /> Callback · {clock(time)}
        </span>
      )}
      {origin === "agent" && (
        <span className={`${caption} text-muted`}>
          <Bot className="size-3.5" /> From an agent
        </span>
      )}
      <div
        title={clock(time)}
        className={`max-w-[85%] rounded-2xl px-3.5 py-2 text-body/[1.55] wrap-anywhere whitespace-pre-wrap ${origin === "schedule" ? "bg-accent-wash" : "bg-selected/70"} ${sending ? "text-muted" : ""}`}
      >
        {whole ? text : `${text.slice(0, previewLength)}… `}
        {!whole && (
          <button className="font-medium text-accent-ink hover:underline" onClick={() => setWhole(true)}>
            Show all
          </button>
        )}
      </div>
      {sending && <span className={`${caption} animate-late text-muted`}>Sending…</span>}
      {wasLost(delivery) && (
        <span className={`${caption} text-danger`}>
          <CircleAlert className="size-3.5" /> {deliveryWords[delivery]}
        </span>
      )}
    </article>
  );
}
