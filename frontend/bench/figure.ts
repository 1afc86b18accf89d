import type { Browser } from "playwright-core";
import type { Daemon } from "../test/daemon";

/** One row of the table. */
export interface Figure {
  what: string;
  osmia: string;
  baseline: string;
  target: string;
  met: boolean;
}

/** The default export of each NAME.bench.ts. It gets a daemon of its own. */
export type Bench = (browser: Browser, daemon: Daemon) => Promise<Figure[]>;

export const quantile = (samples: number[], q: number) =>
  samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * q)] ?? NaN;

export const median = (samples: number[]) => quantile(samples, 0.5);

export const millis = (value: number) => `${value.toFixed(1)} ms`;
