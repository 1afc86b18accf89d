import { useState } from "react";
import { size } from "../../ui/format";
import type { FileSide, FileSides } from "../types";

/** An image before and after. In an img element, an SVG runs no script and loads nothing. */
export function Pictures({ path, sides }: { path: string; sides: FileSides }) {
  return (
    <div className="flex justify-center gap-4 p-4">
      {sides.old && <Picture label={sides.new ? "Before" : "Deleted"} path={path} side={sides.old} />}
      {sides.new && <Picture label={sides.old ? "After" : "Added"} path={path} side={sides.new} />}
    </div>
  );
}

function Picture({ label, path, side }: { label: string; path: string; side: FileSide }) {
  const [shape, setShape] = useState<string>();
  const [broken, setBroken] = useState<string>();
  return (
    <figure className="flex max-w-96 min-w-0 flex-1 flex-col gap-1.5 text-center text-sm text-muted">
      <div className="diff-picture flex h-44 items-center justify-center rounded-lg border border-line p-2">
        {side.data && broken !== side.data ? (
          <img
            alt={`${label}: ${path}`}
            src={`data:${side.type};base64,${side.data}`}
            className="max-h-full max-w-full"
            onLoad={({ currentTarget: image }) => setShape(`${image.naturalWidth} × ${image.naturalHeight}`)}
            onError={() => setBroken(side.data)}
          />
        ) : (
          "No preview"
        )}
      </div>
      <figcaption>{[label, shape, size(side.size)].filter(Boolean).join(" · ")}</figcaption>
    </figure>
  );
}
