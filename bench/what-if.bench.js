import { readdir } from "node:fs/promises";
import { openExample } from "../e2e/support/page.js";

/** For each example, the slowest what-if among its resources: from asking the worker to its answer. */
export default async function whatIf({ open }) {
  const page = await open({ prepare: (page) => page.addInitScript(timeSearches) });
  const timeOf = async (count) => (await page.waitForFunction((count) => window.searches[count], count)).jsonValue();
  const rows = [{ name: "What-if, the first run in a fresh worker", value: await timeOf(0), unit: "ms", budget: 200 }];
  const scripts = (await readdir("examples", { recursive: true })).filter((file) => file.endsWith("/health.lua") && !file.startsWith("bugs/"));
  for (const [group, kind] of scripts.sort().map((file) => file.split("/"))) {
    const times = [];
    for (const file of await readdir(`examples/${group}/${kind}/testdata`)) {
      const count = await page.evaluate(() => window.searches.length);
      await openExample(page, kind, file.replace(".yaml", ""));
      times.push(await timeOf(count));
    }
    rows.push({ name: `  on ${kind}, at worst`, value: Math.max(...times), unit: "ms", budget: 200 });
  }
  return rows;
}

function timeSearches() {
  window.searches = [];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    if (message[0]?.endsWith("search::Search")) {
      const asked = performance.now();
      this.addEventListener("message", () => window.searches.push(performance.now() - asked), { once: true });
    }
    post.call(this, message);
  };
}
