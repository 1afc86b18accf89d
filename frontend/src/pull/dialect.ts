/** As much of a Markdown syntax tree as is needed here. */
export interface Node {
  type: string;
  value?: string;
  url?: string;
  alt?: string;
  children?: Node[];
  data?: { hName: string };
}

const tags = /(<!--[^]*?(?:-->|$)|<\/?(?:details|summary|img|br)(?:\s[^<>]*)?\/?>)/i;

function attribute(tag: string, name: string) {
  const [, double, single, bare] = new RegExp(`\\s${name}=(?:"([^"]*)"|'([^']*)'|([^\\s>]+))`, "i").exec(tag) ?? [];
  return (double ?? single ?? bare)?.replaceAll("&amp;", "&");
}

const lines = (text: string) =>
  text.split(/\r?\n/).flatMap((value, at): Node[] => [...(at ? [{ type: "break" }] : []), { type: "text", value }]);

/** A fold inside this many others is not made. */
const maxDepth = 20;

function rewritten(nodes: Node[]): Node[] {
  const top: Node[] = [];
  const open: Node[] = [];
  const add = (node: Node) => (open.at(-1)?.children ?? top).push(node);
  function addTag(tag: string) {
    const [, closes, name] = /^<(\/?)(\w+)/.exec(tag.toLowerCase()) ?? [];
    if (!name) return;
    if (closes) {
      if (open.at(-1)?.type === name) open.pop();
    } else if (name === "br") add({ type: "break" });
    else if (name === "img") add({ type: "image", url: attribute(tag, "src") ?? "", alt: attribute(tag, "alt") });
    else if (open.length < maxDepth) {
      const fold = { type: name, data: { hName: name }, children: [] };
      add(fold);
      open.push(fold);
    }
  }
  for (const node of nodes) {
    if (node.type === "text") lines(node.value ?? "").forEach(add);
    else if (node.type !== "html") add(node.children ? { ...node, children: rewritten(node.children) } : node);
    else {
      for (const [at, piece] of (node.value ?? "").split(tags).entries()) {
        if (at % 2) addTag(piece);
        else if (piece.trim()) lines(piece.trim()).forEach(add);
      }
    }
  }
  return top;
}

/**
 * Reads Markdown as it is written on GitHub, where a line break is kept, an upload is an img tag, a template is full of
 * comments and a log is folded in details. Those become nodes with no attribute of the author's. Other tags are text.
 */
export const dialect = () => (tree: Node) => void (tree.children = rewritten(tree.children ?? []));
