import type { FileName, FilePatch } from "../types";

interface Wish {
  file: FileName;
  signal: AbortSignal;
  settle(patch: Promise<FilePatch | null>): void;
}

const most = 100;

/** Gathers the files on screen into one call at a time, and drops those that scrolled away while they waited. */
export function batched(read: (files: FileName[]) => Promise<FilePatch[]>) {
  let wishes: Wish[] = [];
  let busy = false;
  async function drain() {
    while ((wishes = wishes.filter(({ signal }) => !signal.aborted)).length > 0) {
      const batch = wishes.splice(0, most);
      const patches = read(batch.map(({ file }) => file));
      for (const { file, settle } of batch) {
        settle(patches.then((found) => found.find(({ path }) => path === file.path) ?? null));
      }
      await Promise.allSettled([patches]);
    }
    busy = false;
  }
  return (file: FileName, signal: AbortSignal) =>
    new Promise<FilePatch | null>((settle) => {
      wishes.push({ file, signal, settle });
      if (!busy) queueMicrotask(drain);
      busy = true;
    });
}
