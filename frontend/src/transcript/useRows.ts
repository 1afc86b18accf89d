import { useCallback, useMemo, useState } from "react";
import type { Found } from "../find/finding";
import type { Log } from "../state/log";
import { useStore } from "../state/store";
import { foldsTo, rowsOf, type Folds } from "./rows";

/** A log's rows, as the reader and their search have unfolded them. */
export function useRows(log: Log) {
  const inbox = useStore((store) => store.overview.inbox);
  const [folds, setFolds] = useState<Folds>({});
  const [found, setFound] = useState<Found>();
  const show = useCallback((match?: Found) => {
    const { log } = useStore.getState();
    setFound(match);
    if (log && match) setFolds((folds) => ({ ...folds, ...foldsTo(log, match.id) }));
  }, []);
  const rows = useMemo(() => rowsOf(log, inbox, folds), [log, inbox, folds]);
  // A card stays laid out, or scrolling away to check something would lose a half-written answer.
  const pinned = useMemo(
    () => rows.flatMap((row, index) => ("waiting" in row || row.key === found?.id ? [index] : [])),
    [rows, found],
  );
  return { rows, pinned, found, show, setFolds };
}
