/** The entries that hold every word of the query, those that begin with it first. */
export function search<T>(entries: T[], query: string, textOf: (entry: T) => string): T[] {
  const wanted = query.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const leading: T[] = [];
  const others: T[] = [];
  for (const entry of entries) {
    const text = textOf(entry).toLowerCase();
    if (text.startsWith(wanted)) leading.push(entry);
    else if (words.every((word) => text.includes(word))) others.push(entry);
  }
  return [...leading, ...others];
}
