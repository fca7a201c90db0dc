// Inputs on each side of the limits, in the command under a cap of 1 GiB, and in the page.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { button, expectText } from "../e2e/support/page.js";
import { HEALTHPAD, scratch } from "./command.js";
import { inputs } from "./limit-inputs.js";
import { tabMemory } from "./tab-memory.js";

/** The jobs that follow a verdict count towards the tab's memory. */
const AFTERMATH_MS = 4000;

export default async function limits({ open }) {
  const runs = [];
  for (const input of inputs.filter(({ name }) => name.includes(process.env.ONLY ?? ""))) {
    const files = [scratch("check", input.check()), scratch("resource.yaml", input.resource())];
    const run = { name: input.name, command: inCommand(input, files), ...(await inPage(await open(), input, files)) };
    if (process.env.ONLY !== undefined) console.log(JSON.stringify(run));
    runs.push(run);
  }
  const worst = (title, key, unit, budget) => {
    const { name, [key]: value } = runs.toSorted((a, b) => b[key] - a[key])[0];
    return { name: `${title}: ${name}`, value, unit, budget };
  };
  return [
    worst("Limits, slowest command", "command", "ms", 3000),
    worst("  slowest verdict", "page", "ms", 3000),
    worst("  longest stall", "stall", "ms"),
    worst("  largest tab", "peak", "MB", 1074),
  ];
}

function inCommand({ name, isEno, says }, [check, resource]) {
  const words = isEno ? ["eno", resource, "--check", check] : ["eval", resource, "--script", check, "--open-libs", "--explain"];
  const start = performance.now();
  const capped = ["-c", 'ulimit -v 1048576 && exec "$@" --json', "sh", HEALTHPAD, ...words];
  const { status, stdout } = spawnSync("sh", capped, { encoding: "utf8", maxBuffer: Infinity });
  assert.ok(status !== null && status <= 2 && says.test(stdout), `${name}: ${stdout.slice(0, 300)}`);
  return Math.round(performance.now() - start);
}

async function inPage(page, { isEno, says }, [check, resource]) {
  await button(page, "New").click();
  await (isEno ? page.getByLabel("System").selectOption("Eno") : page.getByRole("switch").check());
  const [checkPicker, resourcePicker] = await page.locator(".pane input[type=file]").all();
  await page.evaluate(() => {
    window.stall = 0;
    const note = (tasks) => (window.stall = Math.max(window.stall, ...tasks.getEntries().map((task) => task.duration)));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  const start = performance.now();
  await checkPicker.setInputFiles(check);
  await resourcePicker.setInputFiles(resource);
  await expectText(page.locator(`.notice, .verdict`).first(), new RegExp(`${says.source}|not opened: .*limit`));
  const time = Math.round(performance.now() - start);
  await page.waitForTimeout(Math.min(AFTERMATH_MS, time * 4));
  const [empty, refused] = await Promise.all([".cm-placeholder", ".notice"].map((part) => page.locator(part).count()));
  assert.equal(empty, refused, "a text stays in its editor, unless it was refused at the door");
  const figures = { page: time, stall: await page.evaluate(() => window.stall), peak: Math.round((await tabMemory(page)).peak) };
  await page.context().close();
  return figures;
}
