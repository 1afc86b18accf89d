import { Columns2, FileCheck, FolderX, ListTree, Search, SearchX } from "lucide-react";
import { useCallback, useEffect, useMemo, useRef, useState, type ComponentProps, type ReactNode } from "react";
import { toggled } from "../state/prefs";
import { IconButton } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { sentence } from "../ui/format";
import { useNarrow } from "../ui/media";
import { batched } from "./diff/batch";
import { File, type Extras } from "./diff/File";
import { Counts, thousands } from "./diff/marks";
import { Stack, type StackHandle } from "./diff/Stack";
import { FileTree } from "./FileTree";
import { useDiff, type DiffSource } from "./source";
import { matching } from "./tree";
import type { ChangedFile, DiffQuery, LineCount } from "./types";
import { useView } from "./view";

interface Props extends Extras, Pick<ComponentProps<typeof FileTree>, "Mark"> {
  source: DiffSource;
  /** In the order of their paths. */
  files: ChangedFile[];
  counts?: Map<string, LineCount>;
  /** Controls for the whole diff. */
  tools?: ReactNode;
  /** A file to scroll to, again whenever this is another object. */
  show?: { path: string };
  /** Whether the reader is done with a file, which folds it. */
  isRead?(file: ChangedFile): boolean;
}

/** Any number of changed files, as a tree and a diff. It fills a flex column of bounded height. */
export function DiffView(props: Props) {
  return <Diff key={props.source.name} {...props} />;
}

/** A fold by hand lasts until the file changes or is marked as read. */
const versioned = ({ path, version }: ChangedFile, read = false) => `${read} ${version} ${path}`;

function Diff({ source, files: all, counts, tools, show, isRead, Tools, Lines, Mark }: Props) {
  const narrow = useNarrow();
  const split = useView((view) => view.split) && !narrow;
  const tree = useView((view) => view.tree);
  const stack = useRef<StackHandle>(null);
  const [filter, setFilter] = useState("");
  const [current, setCurrent] = useState<string>();
  // For a file that is read, being in this list opens it.
  const opened = () =>
    all.filter((file) => file.path === show?.path && isRead?.(file)).map((file) => versioned(file, true));
  const [folded, setFolded] = useState(opened);
  const [big, setBig] = useState<string[]>([]);
  const files = useMemo(() => matching(all, filter), [all, filter]);
  const read = useMemo(() => batched((names) => source.patches(names, false)), [source]);
  const onFold = useCallback(
    (file: ChangedFile) => {
      setFolded((now) => toggled(now, versioned(file, isRead?.(file))));
      stack.current?.keep(file.path);
    },
    [isRead],
  );
  const [shown, setShown] = useState(show);
  if (show !== shown) {
    setShown(show);
    setFilter("");
    setFolded([...folded.filter((name) => !name.endsWith(` ${show?.path}`)), ...opened()]);
  }
  useEffect(() => show && stack.current?.show(show.path), [show]);
  const onBig = useCallback(({ path }: ChangedFile) => setBig((now) => [...now, path]), []);
  const shared = { source, read, split, onFold, onBig, Tools, Lines };
  return (
    <div className="@container flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex h-9 shrink-0 items-center gap-0.5 border-b border-line pr-2 pl-3">
        <Search className="size-3.5 text-muted" />
        <input
          aria-label="Filter files"
          placeholder={all.length === 1 ? "Filter 1 file" : `Filter ${thousands(all.length)} files`}
          value={filter}
          spellCheck={false}
          onChange={({ target }) => setFilter(target.value)}
          onKeyDown={({ key }) => key === "Escape" && setFilter("")}
          className="h-7 min-w-0 flex-1 rounded-md px-1.5 text-sm"
        />
        <Total files={files} counts={counts} />
        <IconButton
          label="File tree"
          icon={ListTree}
          aria-pressed={tree}
          className="ml-2"
          onClick={() => useView.setState({ tree: !tree })}
        />
        {!narrow && (
          <IconButton
            label="Side by side"
            icon={Columns2}
            aria-pressed={split}
            onClick={() => useView.setState({ split: !split })}
          />
        )}
        {tools}
      </div>
      {files.length === 0 ? (
        <Empty icon={SearchX} title="No file matches" />
      ) : (
        <div className="flex min-h-0 flex-1 flex-col @3xl:flex-row">
          {tree && (
            <div className="flex max-h-[28%] shrink-0 flex-col border-b border-line pt-1.5 @3xl:max-h-none @3xl:w-60 @3xl:border-r @3xl:border-b-0">
              <FileTree
                {...{ files, counts, current, Mark }}
                onMove={({ path, folder }) => {
                  setCurrent(path);
                  if (!folder) stack.current?.show(path);
                }}
              />
            </div>
          )}
          <Stack key={filter} ref={stack} name={source.name + filter} files={files} onTop={setCurrent}>
            {(file, height) => (
              <File
                {...shared}
                {...{ file, height }}
                folded={folded.includes(versioned(file, isRead?.(file))) !== Boolean(isRead?.(file))}
                big={big.includes(file.path)}
              />
            )}
          </Stack>
        </div>
      )}
    </div>
  );
}

function Total({ files, counts }: Pick<Props, "files" | "counts">) {
  const total = useMemo(() => {
    const sum = (side: "added" | "removed") => files.reduce((n, { path }) => n + (counts?.get(path)?.[side] ?? 0), 0);
    return { added: sum("added"), removed: sum("removed") };
  }, [files, counts]);
  return <Counts count={total} />;
}

interface ThreadProps extends Omit<Props, "source" | "files" | "counts" | "tools"> {
  query: DiffQuery;
  /** What shows when nothing has changed. */
  empty?: ReactNode;
  tools?(files: ChangedFile[]): ReactNode;
  /** Called when the list arrives, and whenever it changes. */
  onChange?(): void;
}

/** One of a thread's diffs, live, with its loading, failed and empty states. */
export function ThreadDiff({ query, empty, tools, onChange, ...extras }: ThreadProps) {
  const { list, source, counts } = useDiff(query, onChange);
  const { data, error } = list;
  if (!data && error) return <Failed title="The changes did not load" message={error.message} retry={list.refetch} />;
  if (!data) return <Loading label="Looking for changes…" />;
  if (data.unavailable) {
    return (
      <Empty icon={FolderX} title="Nothing to compare">
        {sentence(data.unavailable)}
      </Empty>
    );
  }
  const warning = error
    ? `This may be out of date. ${error.message}`
    : data.omitted &&
      `${thousands(data.omitted)} more files are left out. If they are generated, add them to .gitignore.`;
  return (
    <>
      {warning && (
        <p role="status" className="border-b border-line bg-accent-wash px-3.5 py-2 text-sm wrap-anywhere">
          {warning}
        </p>
      )}
      {data.files.length === 0 ? (
        (empty ?? <Empty icon={FileCheck} title="No changes" />)
      ) : (
        <DiffView source={source} files={data.files} counts={counts} tools={tools?.(data.files)} {...extras} />
      )}
    </>
  );
}
