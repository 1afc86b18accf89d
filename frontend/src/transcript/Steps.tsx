import {
  Brain,
  ChevronRight,
  FileText,
  Globe,
  Pencil,
  Plug,
  ShieldCheck,
  ShieldQuestion,
  ShieldX,
  Terminal,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Item, Tool } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Empty";
import { size } from "../ui/format";
import { showModal } from "../ui/Modal";
import { editSize } from "./edit";
import { FullOutput } from "./FullOutput";
import { withoutEscapes } from "./text";
import { ToolInput } from "./ToolInput";

interface StepProps {
  item: Item;
  unfolded: boolean;
  toggle(): void;
}

const line = "flex h-7 max-w-full items-center gap-2 text-left text-muted";

function Fold({
  item,
  unfolded,
  toggle,
  icon: Icon,
  summary,
  children,
}: StepProps & { icon: LucideIcon; summary: ReactNode; children: ReactNode }) {
  return (
    <>
      <button aria-expanded={unfolded} onClick={toggle} className={`${line} group rounded-md hover:text-ink`}>
        <span className="grid size-[15px] shrink-0 place-items-center">
          {item.seq === 0 ? <Spinner /> : <Icon className="size-3.5" />}
        </span>
        {summary}
        {item.partial && <span className="shrink-0 text-sm italic">Cut short</span>}
        <ChevronRight className="size-3 text-faint transition-transform group-aria-expanded:rotate-90" />
      </button>
      {unfolded && <div className="pt-0.5 pb-2">{children}</div>}
    </>
  );
}

export function Thinking(props: StepProps) {
  const streaming = props.item.seq === 0;
  return (
    <Fold {...props} icon={Brain} summary={streaming ? "Thinking" : "Thought"}>
      <div className="ml-[7px] border-l border-line pl-[15px] text-muted *:text-base/relaxed">
        <Markdown text={props.item.text} streaming={streaming} />
      </div>
    </Fold>
  );
}

const toolIcons: Record<Tool["kind"], LucideIcon> = {
  read: FileText,
  edit: Pencil,
  shell: Terminal,
  fetch: Globe,
  mcp: Plug,
  other: Wrench,
};

export function ToolCall(props: StepProps) {
  const { text, tool, seq } = props.item;
  if (!tool) return null;
  const summary = (
    <>
      <span className={`truncate ${tool.kind === "shell" && tool.input.startsWith(text) ? "font-mono text-sm" : ""}`}>
        {text || tool.name}
      </span>
      {tool.failed ? (
        <span className="shrink-0 text-sm text-danger">Failed</span>
      ) : (
        tool.kind === "edit" && <EditSize input={tool.input} />
      )}
    </>
  );
  const { bytes } = tool;
  return (
    <Fold {...props} icon={toolIcons[tool.kind]} summary={summary}>
      <div className="divide-y divide-line overflow-hidden rounded-xl border border-line bg-sunken">
        <ToolInput kind={tool.kind} input={tool.input || tool.name} />
        {tool.output && (
          <pre
            tabIndex={0}
            className="max-h-72 overflow-auto px-3.5 py-2.5 text-sm/[1.65] wrap-anywhere whitespace-pre-wrap text-muted"
          >
            {withoutEscapes(tool.output)}
          </pre>
        )}
        {bytes && seq > 0 ? (
          <div className="flex items-center justify-between py-1.5 pr-1.5 pl-3.5 text-sm text-muted">
            A preview of {size(bytes)}
            <Button className="text-ink" onClick={() => showModal(<FullOutput title={text} seq={seq} bytes={bytes} />)}>
              Open in full
            </Button>
          </div>
        ) : null}
      </div>
    </Fold>
  );
}

function EditSize({ input }: { input: string }) {
  const { added, removed } = editSize(input);
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-xs">
      {added > 0 && <span className="text-good">+{added}</span>}
      {removed > 0 && <span className="text-danger">−{removed}</span>}
    </span>
  );
}

const answers = {
  allow: { icon: ShieldCheck, words: "Allowed once" },
  always: { icon: ShieldCheck, words: "Always allowed" },
  deny: { icon: ShieldX, words: "Denied" },
  dismiss: { icon: ShieldQuestion, words: "Not answered" },
};

export function AnsweredApproval({ item }: { item: Item }) {
  const { icon: Icon, words } = answers[item.answer ?? "dismiss"];
  return (
    <p className={line}>
      <Icon className="mx-px size-[13px]" />
      <span className="truncate">
        {words}: {item.text}
      </span>
    </p>
  );
}
