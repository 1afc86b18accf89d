import fc from "fast-check";
import { expect, test } from "vitest";
import { dialect, type Node } from "./dialect";

function read(...children: Node[]) {
  const tree: Node = { type: "root", children };
  dialect()(tree);
  return tree.children ?? [];
}

const html = (value: string): Node => ({ type: "html", value });
const text = (value: string): Node => ({ type: "text", value });
const flat = (nodes: Node[]): Node[] => nodes.flatMap((node) => [node, ...flat(node.children ?? [])]);

test("an upload is an image, a template's comment is gone and any other tag is text", () => {
  const upload = `<IMG width="9" alt='A cart' onerror="x()" src="https://h/a?b=1&amp;c=2" />`;
  expect(read(html(`<!-- Say why\n<img src=x> -->${upload}<b>bold</b>`))).toEqual([
    { type: "image", url: "https://h/a?b=1&c=2", alt: "A cart" },
    text("<b>bold</b>"),
  ]);
});

test("a fold holds what is between its tags, and a line break is kept", () => {
  const log = { type: "code", value: "<br>\n" };
  expect(read(html("<details open>\n<summary>Log</summary>"), log, html("</details>"), text("a\r\nb"))).toMatchObject([
    { type: "details", children: [{ type: "summary", children: [text("Log")] }, log] },
    text("a"),
    { type: "break" },
    text("b"),
  ]);
});

test("no soup of tags leaves HTML, or an element that is not ours", () => {
  const bits = ["<details>", "</details>", "<summary x>", "</summary>", "<img src=", "<br>", "<!--", "-->", "<a>", ">"];
  const soup = fc.array(fc.oneof(fc.constantFrom(...bits), fc.string()), { maxLength: 60 });
  fc.assert(
    fc.property(soup, (pieces) => {
      for (const { type, data } of flat(read(html(pieces.join(""))))) {
        expect(["text", "break", "image", "details", "summary"]).toContain(type);
        expect([undefined, { hName: type }]).toContainEqual(data);
      }
    }),
    { seed: 1 },
  );
});
