import type { ChangedFile } from "./types";

/** A folder or a file of the tree. A folder that holds only a folder shares its row. */
export interface Row {
  /** A folder's ends in a slash. */
  path: string;
  name: string;
  depth: number;
  /** A file's own, or all those below a folder. */
  files: ChangedFile[];
  folder: boolean;
}

/** The rows that show, in the files' order. */
export function rowsOf(files: ChangedFile[], closed: string[], under = "", depth = 0, rows: Row[] = []): Row[] {
  for (let at = 0; at < files.length;) {
    const { path: first } = files[at] as ChangedFile;
    let path = folderBelow(first, under);
    const start = at++;
    if (!path) {
      rows.push({ path: first, name: first.slice(under.length), depth, files: files.slice(start, at), folder: false });
      continue;
    }
    while (files[at]?.path.startsWith(path)) at++;
    const inside = files.slice(start, at);
    const holdsAll = (folder: string) => folder && inside.every((file) => file.path.startsWith(folder));
    while (holdsAll(folderBelow(first, path))) path = folderBelow(first, path);
    rows.push({ path, name: path.slice(under.length, -1), depth, files: inside, folder: true });
    if (!closed.includes(path)) rowsOf(inside, closed, path, depth + 1, rows);
  }
  return rows;
}

/** The next folder on the way to a path, or nothing for a file right there. */
const folderBelow = (path: string, under: string) => path.slice(0, path.slice(0, -1).indexOf("/", under.length) + 1);

/** The files whose paths hold every word. */
export function matching(files: ChangedFile[], filter: string) {
  const plain = (text: string) => text.normalize().toLowerCase();
  const words = plain(filter).split(/\s+/).filter(Boolean);
  return words.length === 0 ? files : files.filter(({ path }) => words.every((word) => plain(path).includes(word)));
}
