import type { Input } from "../api/client";
import type { Filters } from "./view";

const qualifier = /(?<=^|\s)(author|label|repo):(?:"([^"]*)"|([^\s"]\S*))/gi;

/** What to ask for. A search is words, and any of author:NAME, label:NAME and repo:OWNER/NAME. */
export function queryOf({ role, project, state, search }: Filters): Input<"pull.list"> {
  const named: { author?: string; label?: string; repo?: string } = {};
  const words = search.replace(qualifier, (_, key: string, quoted?: string, bare?: string) => {
    Object.assign(named, { [key.toLowerCase()]: quoted ?? bare });
    return "";
  });
  const drafts = state === "ready" || state === "draft";
  return {
    role: role === "all" ? undefined : role,
    project: (!named.repo && project) || undefined,
    state: drafts ? "open" : state,
    draft: drafts ? state === "draft" : undefined,
    text: words.trim().replace(/\s+/g, " ") || undefined,
    ...named,
  };
}
