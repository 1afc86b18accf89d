import { stripes } from "./report";

/** Each has a texture as well as a colour, drawn on a tile of 6 by 6. */
const looks = [
  { fill: "fill-accent" },
  { fill: "fill-code-name", lines: "M-1 1l2-2M0 6l6-6M5 7l2-2" },
  { fill: "fill-good", lines: "M3 3h0" },
  { fill: "fill-code-keyword", lines: "M-1 5l2 2M0 0l6 6M5-1l2 2" },
  { fill: "fill-danger", lines: "M3 0v6" },
  { fill: "fill-faint", lines: "M0 0l6 6M0 6l6-6" },
];

export const stripeFill = (index: number) => `url(#stripe-${Math.min(index, stripes)})`;

/** Defines the fills, once for the screen. */
export function Stripes() {
  return (
    <svg aria-hidden className="absolute size-0">
      {looks.map(({ fill, lines }, index) => (
        <pattern key={fill} id={`stripe-${index}`} width={6} height={6} patternUnits="userSpaceOnUse">
          <rect width={6} height={6} className={fill} />
          <path
            d={lines}
            strokeWidth={lines?.endsWith("h0") ? 2.2 : 1}
            strokeLinecap="round"
            className="stroke-raised/70"
          />
        </pattern>
      ))}
    </svg>
  );
}

export function Swatch({ index }: { index: number }) {
  return (
    <svg aria-hidden className="size-3 shrink-0">
      <rect width={12} height={12} rx={2} fill={stripeFill(index)} />
    </svg>
  );
}
