// Runs each *.bench.js in this folder, or those whose names hold an argument.
// Such a file exports a function from `{ open }` to rows of `{ name, value, unit, budget?, least? }`.
import { readdir } from "node:fs/promises";
import { cpus } from "node:os";
import { whole } from "../e2e/support/page.js";
import { AS_BUILT, launch, serve } from "../e2e/support/site.js";

const filters = process.argv.slice(2);
const isWanted = (file) => file.endsWith(".bench.js") && (!filters.length || filters.some((part) => file.includes(part)));
const site = await serve("dist", AS_BUILT);
const browser = await launch();

/** The playground in a fresh profile. `prepare` is given the page before it loads. */
async function open({ url = site.url, fragment = "", prepare } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
  await prepare?.(page);
  await page.goto(url + fragment);
  await page.getByTestId("status").filter({ hasNotText: "Starting…" }).waitFor();
  await whole(page);
  return page;
}

try {
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}`);
  for (const file of (await readdir(import.meta.dirname)).filter(isWanted)) {
    const { default: measure } = await import(`./${file}`);
    for (const { name, value, unit, budget, least } of await measure({ open })) {
      const target = (least !== undefined && `at least ${least}`) || (budget !== undefined && `at most ${budget}`);
      // What could not be measured meets no target.
      const missed = target && !(value <= (budget ?? Infinity) && value >= (least ?? -Infinity));
      const limit = target ? `${missed ? "MISSES" : "meets"} ${target}` : "";
      console.log(`${name.padEnd(56)} ${value.toFixed(1).padStart(8)} ${unit.padEnd(3)} ${limit}`.trimEnd());
      if (missed) process.exitCode = 1;
    }
    await Promise.all(browser.contexts().map((context) => context.close()));
  }
} finally {
  await browser.close();
  site.close();
}
