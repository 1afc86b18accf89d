/** Names a folder by as much of the end of its path as sets it apart from the others. */
export function labelAmong(folder: string, folders: string[]): string {
  const names = folder.split("/").filter(Boolean);
  const ends = names.map((_, index) => names.slice(-index - 1).join("/"));
  return ends.find((end) => !folders.some((other) => other !== folder && other.endsWith(`/${end}`))) ?? folder;
}
