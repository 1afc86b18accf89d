/** Where the owner stopped reading: an item, and how many pixels of it are above the top. */
export interface Place {
  seq: number;
  offset: number;
}

const slot = (conversation: string) => `osmia.place.${conversation}`;

export function savedPlace(conversation: string): Place | undefined {
  const saved = sessionStorage.getItem(slot(conversation));
  return saved ? (JSON.parse(saved) as Place) : undefined;
}

/** No place means the end. */
export function savePlace(conversation: string, place: Place | undefined) {
  if (place) sessionStorage.setItem(slot(conversation), JSON.stringify(place));
  else sessionStorage.removeItem(slot(conversation));
}
