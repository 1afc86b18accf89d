/** Every place in an element where the text shows, whatever its case and however it is split among elements. */
export function rangesIn(element: Element, text: string): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let whole = "";
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); whole += node.nodeValue) nodes.push({ node, start: whole.length });

  const ranges: Range[] = [];
  let at = 0;
  function point(offset: number): [Node, number] {
    while ((nodes[at + 1]?.start ?? Infinity) <= offset) at++;
    const { node, start } = nodes[at] ?? { node: element, start: offset };
    return [node, offset - start];
  }
  for (const match of whole.matchAll(new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu"))) {
    const range = new Range();
    range.setStart(...point(match.index));
    const [node, last] = point(match.index + match[0].length - 1);
    range.setEnd(node, last + 1);
    if (ranges.push(range) === maxRanges) break;
  }
  return ranges;
}

const maxRanges = 500;

/** Colours the text in the rows that are laid out, now and as they change. It returns the way to stop. */
export function highlight(list: HTMLElement, text: string) {
  // Before Safari 17.2 there is only the mark on the row.
  if (!CSS.highlights) return;
  function paint() {
    const within = (rows: string) => [...list.querySelectorAll(rows)].flatMap((row) => rangesIn(row, text));
    CSS.highlights.set("match", new Highlight(...within("[data-row]:not([data-found])")));
    CSS.highlights.set("found", new Highlight(...within("[data-found]")));
  }
  const changes = new MutationObserver(paint);
  changes.observe(list, { subtree: true, childList: true, characterData: true, attributeFilter: ["data-found"] });
  paint();
  return () => {
    changes.disconnect();
    CSS.highlights.clear();
  };
}

/** Scrolls the list, and any box inside it, to the text in the found row. It returns the way to stop. */
export function showFound(list: HTMLElement, text: string) {
  // The rows around it are measured as they come into sight, which moves it for a few frames.
  let frames = 10;
  let frame = requestAnimationFrame(function step() {
    const row = list.querySelector("[data-found]");
    if (row) centre(rangesIn(row, text)[0] ?? row, list);
    if (--frames > 0) frame = requestAnimationFrame(step);
  });
  return () => cancelAnimationFrame(frame);
}

function centre(target: Range | Element, list: HTMLElement) {
  let box = (target instanceof Range ? target.startContainer : target).parentElement;
  for (; box && list.contains(box); box = box.parentElement) {
    const [inner, outer] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
    const margin = box === list ? outer.height / 5 : 0;
    if (inner.top < outer.top + margin || inner.top + 20 > outer.bottom - margin) {
      box.scrollTop += inner.top - outer.top - outer.height * 0.4;
    }
    if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.left - outer.left - 40;
  }
}
