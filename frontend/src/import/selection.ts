/** Flips one id. With `from`, the ids between the two follow it, as with Shift in any list. */
export function toggled(chosen: ReadonlySet<string>, order: string[], id: string, from?: string): Set<string> {
  const [at, other] = [order.indexOf(id), order.indexOf(from ?? id)];
  const range = other < 0 ? [id] : order.slice(Math.min(at, other), Math.max(at, other) + 1);
  return withAll(chosen, range, !chosen.has(id));
}

export function withAll(chosen: ReadonlySet<string>, ids: string[], on: boolean): Set<string> {
  const next = new Set(chosen);
  for (const id of ids) {
    if (on) next.add(id);
    else next.delete(id);
  }
  return next;
}
