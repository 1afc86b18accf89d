const minute = 60_000;
const hour = 60 * minute;
const day = 24 * hour;

/** How long ago, in the few characters that a sidebar has room for. */
export function ago(time: string, now: number): string {
  const past = now - Date.parse(time);
  if (past < minute) return "now";
  if (past < hour) return `${Math.floor(past / minute)}m`;
  if (past < day) return `${Math.floor(past / hour)}h`;
  if (past < 7 * day) return `${Math.floor(past / day)}d`;
  if (past < 365 * day) return `${Math.floor(past / (7 * day))}w`;
  return `${Math.floor(past / (365 * day))}y`;
}

export function until(time: string, now: number): string {
  const left = Date.parse(time) - now;
  if (left <= 0) return "due now";
  if (left < minute) return `in ${Math.ceil(left / 1000)} s`;
  const minutes = Math.round(left / minute);
  if (minutes < 60) return `in ${minutes} min`;
  if (left < day) return `in ${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
  return `in ${count(Math.round(left / day), "day")}`;
}

export function duration(millis: number): string {
  const seconds = Math.round(millis / 1000);
  if (seconds < 1) return "<1s";
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor((seconds % 3600) / 60)}m`;
}

const timeOnly = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The time of day, with the date unless it is today's. */
export function clock(time: string, now = Date.now()): string {
  const date = new Date(time);
  return (date.toDateString() === new Date(now).toDateString() ? timeOnly : dateAndTime).format(date);
}

export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;

export const dollars = (usd: number) => (usd < 0.01 ? "<$0.01" : `$${usd.toFixed(2)}`);

export const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;

export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

export const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const baseName = (path: string) => path.split("/").findLast(Boolean) ?? path;

/** Go words its errors in lower case with no full stop. */
export const sentence = (text: string) =>
  text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/(?<=[^.!?\s])$/, ".");
