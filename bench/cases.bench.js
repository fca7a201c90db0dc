import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expectText } from "../e2e/support/page.js";
import { keystrokeTimes, percentile } from "./typing.js";

const EXAMPLE = "examples/apps.kruise.io/CloneSet";
const CASES = 100;
const MESSAGE = "pods updated and available";

export default async function cases({ open }) {
  const folder = await mkdtemp(join(tmpdir(), "healthpad-"));
  try {
    await writeCheck(folder);
    const page = await open();
    await page.locator("input[webkitdirectory]").setInputFiles(folder);
    await expectText(page.getByTestId("tally"), `${CASES} pass`);
    await page.getByRole("button", { name: /^0-available:/ }).click();
    const verdict = await keystrokeTimes(page, MESSAGE);
    const all = await keystrokeTimes(page, MESSAGE, "[data-testid=tally]");
    return [
      { name: `With ${CASES} cases, keystroke to painted verdict, median`, value: percentile(verdict, 0.5), unit: "ms", budget: 16 },
      { name: "  to the painted results of all cases, median", value: percentile(all, 0.5), unit: "ms", budget: 200 },
    ];
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The example's cases over and over, each with a file of its own. */
async function writeCheck(folder) {
  await cp(join(EXAMPLE, "health.lua"), join(folder, "health.lua"));
  const tests = (await readFile(join(EXAMPLE, "health_test.yaml"), "utf8")).split(/^(?= {2}- )/m).slice(1);
  let suite = "tests:\n";
  for (let count = 0; count < CASES; count++) {
    const test = tests[count % tests.length];
    const [file, name] = test.match(/testdata\/(\S+)/);
    const copy = `testdata/${Math.floor(count / tests.length)}-${name}`;
    await cp(join(EXAMPLE, file), join(folder, copy));
    suite += test.replace(file, copy);
  }
  await writeFile(join(folder, "health_test.yaml"), suite);
}
