/** A command's output without the codes that would colour it or move the cursor in a terminal. */
export const withoutEscapes = (output: string) =>
  // eslint-disable-next-line no-control-regex
  output.replace(/\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g, "");

/** Spells out the characters that could hide or reorder part of what the owner is asked to approve. */
export const revealed = (text: string) =>
  text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
