import {
  Bot,
  Brain,
  ChevronRight,
  FileText,
  Globe,
  Pencil,
  Plug,
  Terminal,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import { useMemo, type ReactNode } from "react";
import type { Item, Tool } from "../api/types";
import { Counts } from "../changes/diff/marks";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Empty";
import { count, size } from "../ui/format";
import { showModal } from "../ui/Modal";
import { Tag } from "../ui/Tag";
import { editSize } from "./edit";
import { FullOutput } from "./FullOutput";
import { withoutEscapes } from "./text";
import { ToolInput } from "./ToolInput";

export interface StepProps {
  item: Item;
  unfolded: boolean;
  toggle(): void;
}

export const line = "flex h-7 max-w-full items-center gap-2 text-left text-muted";

/** Sets off what belongs to the step above. */
export const inset = "ml-[7px] border-l border-line pl-[15px]";

export function Fold({
  item,
  unfolded,
  toggle,
  icon: Icon,
  summary,
  flush,
  children,
}: StepProps & { icon: LucideIcon; summary: ReactNode; flush?: boolean; children: ReactNode }) {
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
      {unfolded && children && <div className={flush ? "" : "pt-0.5 pb-2"}>{children}</div>}
    </>
  );
}

export function Thinking(props: StepProps) {
  const streaming = props.item.seq === 0;
  return (
    <Fold {...props} icon={Brain} summary={streaming ? "Thinking" : "Thought"}>
      <div className={`${inset} text-muted *:text-base/relaxed`}>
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
  agent: Bot,
  other: Wrench,
};

const box = "divide-y divide-line overflow-hidden rounded-xl border border-line bg-sunken";
const failed = <span className="shrink-0 text-sm text-danger">Failed</span>;

export function ToolCall(props: StepProps) {
  const { text, tool } = props.item;
  if (!tool) return null;
  const summary = (
    <>
      <span className={`truncate ${tool.kind === "shell" && tool.input.startsWith(text) ? "font-mono text-sm" : ""}`}>
        {text || tool.name}
      </span>
      {tool.failed ? failed : tool.kind === "edit" && <EditSize input={tool.input} />}
    </>
  );
  return (
    <Fold {...props} icon={toolIcons[tool.kind]} summary={summary}>
      <div className={box}>
        <ToolInput kind={tool.kind} input={tool.input || tool.name} />
        <Output item={props.item} />
      </div>
    </Fold>
  );
}

function Output({ item: { text, tool, seq } }: { item: Item }) {
  if (!tool) return null;
  const { bytes } = tool;
  return (
    <>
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
    </>
  );
}

/** The call that runs a subagent, with its task. Its work follows as rows of their own. */
export function Subagent({ steps, ...props }: StepProps & { steps: number }) {
  const { text, tool } = props.item;
  const summary = (
    <>
      <span className="truncate">{text ? `Subagent: ${text}` : "Subagent"}</span>
      {steps > 0 && <Tag>{count(steps, "step")}</Tag>}
      {tool?.failed && failed}
    </>
  );
  return (
    <Fold {...props} icon={Bot} summary={summary} flush>
      {tool?.input && (
        <div className={`${inset} py-1`}>
          <p
            tabIndex={0}
            className="max-h-32 overflow-auto rounded-lg bg-hover px-3 py-2 wrap-anywhere whitespace-pre-wrap text-muted"
          >
            {tool.input}
          </p>
        </div>
      )}
    </Fold>
  );
}

export function SubagentResult({ item }: { item: Item }) {
  return (
    <div className="py-1">
      <div className={box}>
        <Output item={item} />
      </div>
    </div>
  );
}

function EditSize({ input }: { input: string }) {
  const count = useMemo(() => editSize(input), [input]);
  return <Counts count={count} />;
}
