import { useQuery } from "@tanstack/react-query";
import { ChevronRight, Users } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { call } from "../api/client";
import { parsePatch } from "../changes/diff/hunks";
import { Scroller } from "../changes/diff/Near";
import { Patch } from "../changes/diff/Patch";
import { Button } from "../ui/Button";
import { Loading } from "../ui/Empty";
import { baseName, count, sentence } from "../ui/format";
import { fullPath, type PlanFile, type Point } from "./types";

const pageRows = 200;
const actionWords = { revert: "Put back", delete: "Delete", recreate: "Bring back", leave: "Left alone" };

interface Props {
  point: Point;
  version: string;
  files: PlanFile[];
  choose(files: PlanFile[], keep: boolean): void;
}

/** What a rewind does to each file, with the choice of keeping it. */
export function Files({ files, ...shared }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState(pageRows);
  const open = files.filter(({ action }) => action !== "leave");
  const restored = open.filter(({ kept }) => !kept).length;
  const others = open.filter((file) => file.others).length;
  const several = files.some(({ folder }) => folder !== files[0]?.folder);
  return (
    <>
      {others > 0 && (
        <p role="note" className="mx-5 mt-3 flex gap-2 rounded-lg bg-accent-wash px-3 py-2">
          <Users className="mt-0.5 text-accent-ink" />
          Someone else may have changed {count(others, "file")} since. Only the ticked files go back.
        </p>
      )}
      <div ref={scroller} className="mx-5 mt-3 min-h-0 overflow-y-auto rounded-lg border border-line">
        <label className="flex h-8 items-center gap-2.5 bg-sunken px-3 text-sm text-muted">
          <input
            type="checkbox"
            className="checkbox"
            disabled={open.length === 0}
            checked={restored > 0}
            ref={(box) => void (box && (box.indeterminate = restored > 0 && restored < open.length))}
            onChange={({ target }) => shared.choose(open, !target.checked)}
          />
          Restore {restored} of {count(files.length, "file")}
        </label>
        <Scroller value={scroller}>
          <ul aria-label="Files">
            {files.slice(0, shown).map((file) => (
              <Row key={fullPath(file)} file={file} named={several} {...shared} />
            ))}
          </ul>
        </Scroller>
        {files.length > shown && (
          <Button look="quiet" className="m-1" onClick={() => setShown(shown + pageRows)}>
            Show more
          </Button>
        )}
      </div>
    </>
  );
}

type RowProps = Omit<Props, "files"> & { file: PlanFile };

function Row({ file, named, choose, ...shared }: RowProps & { named: boolean }) {
  const [unfolded, setUnfolded] = useState(false);
  const left = file.action === "leave";
  const name = named ? `${baseName(file.folder)}/${file.path}` : file.path;
  const tone = file.kept ? "text-muted" : file.action === "delete" ? "text-danger" : "";
  return (
    <li className="border-t border-line">
      <div className="flex items-start gap-2.5 px-3 py-1.5">
        <input
          type="checkbox"
          aria-label={`Restore ${name}`}
          className="mt-0.5 checkbox"
          disabled={left}
          checked={!file.kept}
          onChange={({ target }) => choose([file], !target.checked)}
        />
        <button
          type="button"
          disabled={left}
          aria-expanded={left ? undefined : unfolded}
          onClick={() => setUnfolded(!unfolded)}
          className="flex min-w-0 flex-1 items-start gap-2 text-left"
        >
          <span className="min-w-0 flex-1 wrap-anywhere">
            {name}
            {file.why && (
              <span className={`block text-sm ${file.others ? "text-accent-ink" : "text-muted"}`}>{file.why}</span>
            )}
          </span>
          <span className={`mt-px text-sm ${tone}`}>{file.kept && !left ? "Keep" : actionWords[file.action]}</span>
          <ChevronRight
            className={`mt-0.5 size-3.5 text-muted ${unfolded ? "rotate-90" : ""} ${left ? "invisible" : ""}`}
          />
        </button>
      </div>
      {unfolded && !left && <Difference file={file} {...shared} />}
    </li>
  );
}

function Difference({ point, version, file: { folder, path } }: Omit<RowProps, "choose">) {
  const { data, error } = useQuery({
    queryKey: ["rewind.patch", version, folder, path],
    queryFn: () => call("rewind.patch", { ...point, folder, path }),
  });
  const hunks = useMemo(() => parsePatch(data?.text ?? ""), [data]);
  if (hunks.length > 0) return <Patch path={path} hunks={hunks} split={false} />;
  if (!data && !error) return <Loading label="Reading the change…" />;
  const why = data?.big ? "The change is too large to show." : data?.binary ? "It is not text." : "No line differs.";
  return <p className="bg-sunken px-3 py-2 text-sm text-muted">{error ? sentence(error.message) : why}</p>;
}
