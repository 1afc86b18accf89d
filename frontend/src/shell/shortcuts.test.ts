import { expect, test } from "vitest";
import { commandFor } from "./shortcuts";

const bare = { key: "k", code: "KeyK", metaKey: false, ctrlKey: false, shiftKey: false, altKey: false };

test.each([
  [{ metaKey: true }, true, "palette"],
  [{ ctrlKey: true }, true, undefined],
  [{ ctrlKey: true }, false, undefined],
  [{ ctrlKey: true, shiftKey: true, key: "K" }, false, "palette"],
  [{ ctrlKey: true, shiftKey: true, key: ">", code: "Period" }, false, "stop"],
  [{ ctrlKey: true, shiftKey: true, altKey: true }, false, undefined],
  [{ metaKey: true, key: "c", code: "KeyC" }, true, undefined],
])("%o, on a Mac %s, is %s", (press, mac, command) => {
  expect(commandFor({ ...bare, ...press }, mac)).toBe(command);
});
