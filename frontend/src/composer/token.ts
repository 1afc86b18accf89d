import type { Output } from "../api/client";

/** A word that is being completed: "/" at the very start, or "@" at the start of any word. */
export interface Token {
  mark: "/" | "@";
  query: string;
  start: number;
  end: number;
}

/** The daemon's limit on a file query. */
const longest = 500;

export function tokenAt(text: string, caret: number): Token | undefined {
  const word = /\S*$/.exec(text.slice(Math.max(0, caret - longest), caret))?.[0] ?? "";
  const start = caret - word.length;
  const [mark, query] = [word[0], word.slice(1)];
  const isCommand = mark === "/" && start === 0 && !query.includes("/");
  if (word.length === longest || !(isCommand || mark === "@")) return undefined;
  return { mark, query, start, end: caret + text.slice(caret).search(/\s|$/) };
}

/** Puts a word in a token's place, with one space after it and the caret after that. */
export function replaceToken(text: string, token: Token, word: string) {
  const head = `${text.slice(0, token.start)}${word} `;
  return { text: head + text.slice(token.end).replace(/^ /, ""), caret: head.length };
}

/** A relative path is ambiguous when a thread has several folders. */
export function mention({ path, relative, folder }: Output<"file.complete">[number]) {
  const name = folder ? path : relative;
  return /[\s"]/.test(name) ? `@${JSON.stringify(name)}` : `@${name}`;
}
