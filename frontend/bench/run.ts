// Runs every NAME.bench.ts beside this file, or those that the arguments name, and prints their figures.
import { readdir } from "node:fs/promises";
import { launch } from "../test/browser";
import { startDaemon } from "../test/daemon";
import type { Bench } from "./figure";

const wanted = process.argv.slice(2);
const files = (await readdir(new URL(".", import.meta.url))).filter(
  (file) => file.endsWith(".bench.ts") && (wanted.length === 0 || wanted.includes(file.replace(".bench.ts", ""))),
);
if (files.length === 0) throw new Error(`there is no benchmark named ${wanted.join(" or ")}`);

const browser = await launch();
try {
  for (const file of files) {
    const bench: Bench = (await import(`./${file}`)).default;
    const daemon = await startDaemon();
    try {
      for (const { what, osmia, baseline, target, met } of await bench(browser, daemon)) {
        console.log(
          `${what}\n  Osmia     ${osmia}\n  baseline  ${baseline}\n  target    ${target}: ${met ? "met" : "MISSED"}`,
        );
      }
    } finally {
      await daemon.stop();
    }
  }
} finally {
  await browser.close();
}
