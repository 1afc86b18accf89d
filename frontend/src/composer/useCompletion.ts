import { useQuery } from "@tanstack/react-query";
import { useState, type KeyboardEvent } from "react";
import { call } from "../api/client";
import type { Command, Place } from "../api/types";
import { search } from "../palette/search";
import { useStore } from "../state/store";
import { baseName } from "../ui/format";
import { mention, tokenAt, type Token } from "./token";

export interface Suggestion {
  /** What choosing it types. */
  word: string;
  label: string;
  hint?: string;
  detail?: string;
}

export type Completion = ReturnType<typeof useCompletion>;

/** Files after "@" and commands after "/". Only typing opens the list, so a recalled prompt does not. */
export function useCompletion(place: Place, commands: Command[], insert: (token: Token, word: string) => void) {
  const [token, setToken] = useState<Token>();
  const [moved, setMoved] = useState(0);
  const files = useFiles(place, token);
  const suggestions = !token ? [] : token.mark === "@" ? (files.data ?? []) : matching(commands, token.query);
  const active = Math.min(moved, suggestions.length - 1);
  const close = () => setToken(undefined);

  function choose({ word }: Suggestion) {
    if (token) insert(token, word);
    close();
  }

  /** Reports whether the list took the key. */
  function onKey(event: KeyboardEvent) {
    const chosen = suggestions[active];
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!token || event.shiftKey || event.metaKey || event.ctrlKey) return false;
    if (event.key === "Escape") close();
    else if (!chosen) return false;
    else if (step) setMoved((active + step + suggestions.length) % suggestions.length);
    // Enter on a word that is already whole sends it.
    else if (event.key === "Tab" || (event.key === "Enter" && chosen.word !== token.mark + token.query)) choose(chosen);
    else return false;
    return true;
  }

  return {
    token,
    suggestions,
    active,
    note: token?.mark !== "@" ? undefined : (files.error?.message ?? (files.data ? "No file matches." : "Looking…")),
    choose,
    close,
    onKey,
    typed({ value, selectionStart }: HTMLTextAreaElement) {
      setToken(tokenAt(value, selectionStart));
      setMoved(0);
    },
    caretMoved({ value, selectionStart }: HTMLTextAreaElement) {
      setToken((open) => (open && tokenAt(value, selectionStart)?.start === open.start ? open : undefined));
    },
  };
}

const matching = (commands: Command[], query: string): Suggestion[] =>
  search(commands, query, ({ name }) => name)
    .sort((a, b) => Number(b.name === query) - Number(a.name === query))
    .map(({ name, hint, description }) => ({ word: `/${name}`, label: `/${name}`, hint, detail: description }));

function useFiles(place: Place, token: Token | undefined) {
  const input = token?.mark === "@" ? { ...place, query: token.query } : undefined;
  return useQuery<Suggestion[]>({
    queryKey: ["file.complete", input],
    enabled: input !== undefined,
    gcTime: 0,
    placeholderData: (previous) => (input ? previous : undefined),
    async queryFn() {
      const matches = input && (place.thread ?? place.project) ? await call("file.complete", input) : [];
      // A draft may yet start in a worktree, where an absolute path would lead back to the owner's checkout.
      const { projects } = useStore.getState().overview;
      const primary = place.thread ? undefined : projects.find(({ id }) => id === place.project)?.folders[0];
      return matches.map((match) => ({
        word: mention(
          primary && match.path === `${primary}/${match.relative}` ? { ...match, folder: undefined } : match,
        ),
        label: baseName(match.relative),
        detail: [match.folder, ...match.relative.split("/").filter(Boolean).slice(0, -1)].filter(Boolean).join("/"),
      }));
    },
  });
}
