type Press = Pick<KeyboardEvent, "key" | "shiftKey" | "altKey" | "isComposing" | "keyCode">;

/** WebKit ends a composition before the keydown of the Enter that ended it, and marks that only by keyCode 229. */
export const composing = (press: Press) => press.isComposing || press.keyCode === 229;

export const sends = (press: Press) => press.key === "Enter" && !press.shiftKey && !press.altKey && !composing(press);
