import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { memo, useMemo, useState, type ComponentType, type ReactNode } from "react";
import { revealed } from "../../transcript/text";
import { Button } from "../../ui/Button";
import { Loading } from "../../ui/Empty";
import { baseName } from "../../ui/format";
import { Tag } from "../../ui/Tag";
import { useVisible } from "../../ui/media";
import { nameOf, type DiffSource } from "../source";
import type { ChangedFile, FilePatch } from "../types";
import type { batched } from "./batch";
import { Counts, Status } from "./marks";
import { Patch, type PatchProps } from "./Patch";
import { lastGap, parsePatch, unfolded, type Hunk } from "./hunks";
import { Pictures } from "./Pictures";

/** What the host of a diff adds to each file. */
export interface Extras {
  /** Controls at the end of its header. */
  Tools?: ComponentType<{ file: ChangedFile; line?: number }>;
  /** Draws its lines, in place of Patch. */
  Lines?: ComponentType<PatchProps>;
}

interface Props extends Extras {
  source: DiffSource;
  read: ReturnType<typeof batched>;
  file: ChangedFile;
  /** The room that it holds while it loads. */
  height: number;
  split: boolean;
  folded: boolean;
  /** Whether its patch was asked for although it is big. */
  big: boolean;
  onFold(file: ChangedFile): void;
  onBig(file: ChangedFile): void;
}

/** A file's content never changes under one version, and the old one shows until the new one is read. */
const byVersion = { staleTime: Infinity, gcTime: 30_000, placeholderData: keepPreviousData };

export const File = memo(function File(props: Props) {
  const { source, read, file, split, folded, big, Tools, Lines = Patch } = props;
  const wanted = useVisible() && !folded;
  const [gaps, setGaps] = useState<number[]>([]);
  const whole = gaps.length > 0;
  const key = [source.name, file.path, file.from, file.version];
  const patch = useQuery({
    ...byVersion,
    queryKey: ["diff.patch", ...key, big],
    queryFn: async ({ signal }) =>
      big ? ((await source.patches([nameOf(file)], true))[0] ?? null) : read(nameOf(file), signal),
    enabled: wanted,
  });
  const sides = useQuery({
    ...byVersion,
    queryKey: ["diff.sides", ...key],
    queryFn: async () => (await source.sides?.(nameOf(file))) ?? {},
    enabled: wanted && (whole || Boolean(patch.data?.image)),
  });
  const text = patch.data?.text;
  const now = whole ? sides.data?.new?.data : undefined;
  const changed = useMemo(() => parsePatch(text ?? ""), [text]);
  const full = useMemo(() => (now ? unfolded(changed, decoded(now), gaps) : undefined), [changed, now, gaps]);
  const failed = [patch, sides].find(({ error }) => error);
  const loading = patch.isPending && !folded;
  return (
    <section
      aria-label={file.path}
      aria-busy={loading}
      className="group/file border-b border-line"
      style={loading ? { minHeight: props.height } : undefined}
    >
      <div className="sticky top-0 z-1 flex h-9 items-center gap-2 bg-sunken pr-2 shadow-[0_1px_var(--color-line)]">
        <Title file={file} folded={folded} onClick={() => props.onFold(file)} />
        {patch.data?.lossy && <Tag title="Some characters may show wrongly.">Not UTF-8</Tag>}
        <Counts count={patch.data} />
        {Tools && <Tools file={file} line={changed[0]?.lines.find((line) => line.sign === "+")?.new} />}
      </div>
      {!folded && (
        <>
          {failed && (
            <Remark action={<Button onClick={() => failed.refetch()}>Try again</Button>}>
              {failed.error?.message}
            </Remark>
          )}
          {loading && <Loading label="Reading the changes…" />}
          {patch.data?.big && <Big {...props} refused={big && !patch.isPlaceholderData} />}
          {patch.data !== undefined && <Facts file={file} patch={patch.data} bare={changed.length === 0} />}
          {patch.data?.image && sides.data && <Pictures path={file.path} sides={sides.data} />}
          {whole && sides.data && !full && !sides.isFetching && <Remark>The rest of this file cannot be shown.</Remark>}
          {!loading && (
            <Lines
              path={file.path}
              hunks={full ?? changed}
              split={split}
              onUnfold={source.sides && ((gap) => setGaps([...gaps, gap]))}
              more={!gaps.includes(lastGap) && mayGoOn(changed)}
            />
          )}
        </>
      )}
    </section>
  );
});

/** Git gives three lines of context, so with fewer the file has ended. */
const mayGoOn = (hunks: Hunk[]) =>
  hunks
    .at(-1)
    ?.lines.slice(-3)
    .filter(({ sign }) => sign === " ").length === 3;

const decoded = (base64: string) =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));

function Title({ file, folded, onClick }: { file: ChangedFile; folded: boolean; onClick(): void }) {
  const path = revealed(file.path);
  const name = baseName(path);
  return (
    <button
      type="button"
      title={path}
      aria-expanded={!folded}
      onClick={onClick}
      className="flex h-full min-w-0 flex-1 items-center gap-1.5 pl-2.5 text-left"
    >
      <ChevronRight className={`size-3 text-muted ${folded ? "" : "rotate-90"}`} />
      <Status status={file.status} />
      <span className="flex min-w-0 text-sm">
        <span className="shrink-[999] truncate text-muted">{path.slice(0, path.lastIndexOf(name))}</span>
        <span className="truncate font-medium">{name}</span>
      </span>
    </button>
  );
}

function Remark({ children, action }: { children: ReactNode; action?: ReactNode }) {
  return (
    <div className="flex items-center justify-between gap-3 px-3.5 py-2.5 text-sm wrap-anywhere text-muted">
      {children}
      {action}
    </div>
  );
}

function Big({ file, big, refused, onBig }: Props & { refused: boolean }) {
  if (refused) return <Remark>This diff is over 16 MB, too large to show.</Remark>;
  const show = (
    <Button disabled={big} onClick={() => onBig(file)}>
      Show it
    </Button>
  );
  return <Remark action={show}>This diff is large.</Remark>;
}

const modes = { file: "a plain file", executable: "an executable", symlink: "a link", submodule: "a submodule" };

/** What the lines cannot say. */
function Facts({ file, patch, bare }: { file: ChangedFile; patch: FilePatch | null; bare: boolean }) {
  const { from, mode, oldMode } = file;
  const facts = [
    from && `Renamed from ${revealed(from)}.`,
    mode && oldMode && mode !== oldMode && `Changed from ${modes[oldMode]} to ${modes[mode]}.`,
    patch?.binary && !patch.image && "Binary file.",
    (mode ?? oldMode) === "submodule" && "A repository of its own.",
  ].filter(Boolean);
  if (facts.length > 0) return <Remark>{facts.join(" ")}</Remark>;
  if (!bare || patch?.big || patch?.image) return null;
  return <Remark>{patch && !(mode && oldMode) ? "Empty file." : "No lines differ."}</Remark>;
}
