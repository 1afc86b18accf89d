/** Whether some text names a pull request wherever it is typed. The daemon works out which. */
export const namesPull = (text: string) =>
  /^(?:\S+\/[\w.-]+\/[\w.-]+\/pull\/\d+(?:[/?#.]\S*)?|(?:[\w.:-]+\/)?[\w.-]+\/[\w.-]+#\d+)$/.test(text.trim());

/** A bare number names one only in a project or a thread. */
export const isNumber = (text: string) => /^#?\d{1,9}$/.test(text.trim());

const parts: Record<string, string> = { files: "files", changes: "files", commits: "commits", checks: "checks" };

/** The part of the page that a link to GitHub points at. */
export const partIn = (address: string) =>
  parts[/\/pull\/\d+\/(files|changes|commits|checks)\b/.exec(address)?.[1] ?? ""];
