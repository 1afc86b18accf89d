/** Where the owner stopped reading: an item, and how many pixels of it are above the top. */
export interface Place {
  seq: number;
  offset: number;
}

const slot = (thread: string) => `osmia.place.${thread}`;

export function savedPlace(thread: string): Place | undefined {
  const saved = sessionStorage.getItem(slot(thread));
  return saved ? (JSON.parse(saved) as Place) : undefined;
}

/** No place means the end. */
export function savePlace(thread: string, place: Place | undefined) {
  if (place) sessionStorage.setItem(slot(thread), JSON.stringify(place));
  else sessionStorage.removeItem(slot(thread));
}
