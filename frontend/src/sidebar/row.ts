/** The look that every line of the sidebar shares. */
export const row =
  "flex h-7.5 w-full cursor-default items-center gap-2.5 rounded-lg px-2.5 text-left hover:bg-hover in-data-popup-open:bg-hover aria-[current]:bg-selected narrow:h-10";
