import type { ISearchResultChangeEvent, SearchAddon } from "@xterm/addon-search";
import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { IconButton } from "../ui/Button";
import { useDark } from "../ui/media";
import { maxMatches } from "./emulator";
import { highlightsFor } from "./palette";

interface Props {
  search: SearchAddon;
  /** Grows each time that the owner asks to find, which puts the caret back in the field. */
  asked: number;
  close: () => void;
}

export function SearchBar({ search, asked, close }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [results, setResults] = useState<ISearchResultChangeEvent>();
  const options = { decorations: highlightsFor(useDark()) };

  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [asked]);

  useEffect(() => {
    const listener = search.onDidChangeResults(setResults);
    return () => {
      listener.dispose();
      search.clearDecorations();
    };
  }, [search]);

  // The newest output is at the bottom, so a search begins there and goes up.
  const older = (term = text) => search.findPrevious(term, options);
  const newer = () => search.findNext(text, options);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key !== "Enter") return;
    else if (event.shiftKey) newer();
    else older();
    event.preventDefault();
    event.stopPropagation();
  }

  const none = !text || !results?.resultCount;
  return (
    <div
      role="search"
      className="absolute top-2 right-5 z-20 flex items-center rounded-lg bg-raised p-0.5 shadow-float"
    >
      <input
        ref={field}
        aria-label="Find in terminal"
        placeholder="Find"
        spellCheck={false}
        className="h-7 w-44 min-w-0 px-2 outline-none narrow:w-28"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          older(target.value);
        }}
        onKeyDown={onKeyDown}
      />
      <output className="min-w-20 px-1.5 text-right text-sm text-muted tabular-nums">{text && tally(results)}</output>
      <IconButton label="Older match" keys="Enter" icon={ChevronUp} disabled={none} onClick={() => older()} />
      <IconButton label="Newer match" keys="Shift+Enter" icon={ChevronDown} disabled={none} onClick={newer} />
      <IconButton label="Close search" keys="Esc" icon={X} onClick={close} />
    </div>
  );
}

function tally(results?: ISearchResultChangeEvent) {
  if (!results?.resultCount) return "No matches";
  if (results.resultCount >= maxMatches) return `${maxMatches}+ matches`;
  return results.resultIndex < 0
    ? `${results.resultCount} found`
    : `${results.resultIndex + 1} of ${results.resultCount}`;
}
