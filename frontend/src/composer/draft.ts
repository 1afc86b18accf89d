import { createStore } from "zustand/vanilla";

export interface Draft {
  text: string;
  /** Lasts until the draft is sent, so that every attempt means the same new thread. */
  id: string;
  /** Lasts until the text changes, so that every attempt with this text means the same prompt. */
  key: string;
}

type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem">;

/** An idempotency key. randomUUID is missing outside secure contexts, such as the native window's. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const fresh = (text: string): Draft => ({ text, id: newKey(), key: newKey() });

/** Text on its way to being a prompt. It leaves the shelf only once the daemon has acknowledged it. */
export function createDraft(name: string, shelf: Shelf) {
  const slot = `osmia.draft.${name}`;
  const saved = shelf.getItem(slot);
  const store = createStore<Draft>(() => (saved ? (JSON.parse(saved) as Draft) : fresh("")));
  store.subscribe((draft) => {
    try {
      if (draft.text) shelf.setItem(slot, JSON.stringify(draft));
      else shelf.removeItem(slot);
    } catch {
      // A paste too large for the browser's storage stays in memory, where it can still be edited.
    }
  });
  return {
    store,
    edit: (text: string) => store.setState({ text, key: newKey() }),
    async send(deliver: (draft: Draft) => Promise<unknown>) {
      const sent = store.getState();
      await deliver(sent);
      // Whatever was typed while the call was out begins the next draft.
      const { text } = store.getState();
      store.setState(fresh(text.startsWith(sent.text) ? text.slice(sent.text.length) : text));
    },
  };
}

const drafts = new Map<string, ReturnType<typeof createDraft>>();

/** The draft of a thread, by its id, or of the next thread, as "new". */
export function draftFor(name: string) {
  const draft = drafts.get(name) ?? createDraft(name, localStorage);
  drafts.set(name, draft);
  return draft;
}
