import { expect, test } from "vitest";
import { createDraft } from "./draft";
import { sends } from "./keys";

function shelf() {
  const slots = new Map<string, string>();
  return {
    slots,
    getItem: (slot: string) => slots.get(slot) ?? null,
    setItem: (slot: string, value: string) => void slots.set(slot, value),
    removeItem: (slot: string) => void slots.delete(slot),
  };
}

test("a failed send keeps the text and its keys, through a reload too", async () => {
  const storage = shelf();
  const draft = createDraft("t", storage);
  draft.edit("hello");
  const before = draft.store.getState();
  await expect(draft.send(() => Promise.reject(new Error("down")))).rejects.toThrow("down");
  expect(createDraft("t", storage).store.getState()).toEqual(before);
});

test("an edit makes a new prompt for the same new thread", () => {
  const draft = createDraft("new", shelf());
  draft.edit("a");
  const before = draft.store.getState();
  draft.edit("ab");
  expect(draft.store.getState().id).toBe(before.id);
  expect(draft.store.getState().key).not.toBe(before.key);
});

test("a send clears what was sent and keeps what was typed meanwhile", async () => {
  const storage = shelf();
  const draft = createDraft("t", storage);
  draft.edit("first");
  const { id } = draft.store.getState();
  await draft.send(async () => draft.edit("firstsec"));
  expect(draft.store.getState().text).toBe("sec");
  expect(draft.store.getState().id).not.toBe(id);
  await draft.send(async () => undefined);
  expect(storage.slots.size).toBe(0);
});

test.each([
  [{}, true],
  [{ shiftKey: true }, false],
  [{ isComposing: true }, false],
  [{ keyCode: 229 }, false],
  [{ key: "a" }, false],
])("Enter with %o sends: %s", (press, expected) => {
  expect(sends({ key: "Enter", keyCode: 13, shiftKey: false, altKey: false, isComposing: false, ...press })).toBe(
    expected,
  );
});
