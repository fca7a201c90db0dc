// Long recordings: on the page, and through a pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { paste } from "../e2e/support/page.js";
import { HEALTHPAD, measure, quantile, scratch } from "./command.js";

const SCRIPT = "examples/example.com/Widget/health.lua";
const STEPS = readFileSync("examples/rollout.yaml", "utf8").replace(/^#.*\n/, "").split("---\n");
const STREAMED = Number(process.env.STREAMED ?? 200_000);

/** The example's rollout again and again, each time with later generations, so that no two steps are equal. */
function step(index) {
  const round = Math.floor(index / STEPS.length);
  const text = STEPS[index % STEPS.length].replaceAll(/(?<=[gG]eneration: )\d/g, (generation) => Number(generation) + 2 * round);
  return `${text.replace(/(?<=resourceVersion: ")\d+/, index).replace("are serving", `are serving in round ${round}`)}---\n`;
}

const recording = (count, first = 0) => Array.from({ length: count }, (_, index) => step(first + index)).join("");

/** From the paste to the timeline, with the workers loaded. The median of three fresh pages. */
async function timePage(open, count) {
  const times = [];
  for (let run = 0; run < 3; run++) {
    const page = await open();
    await page.getByTestId("tally").waitFor();
    await page.evaluate(() => {
      const times = (window.times = {});
      addEventListener("paste", () => (times.start = performance.now()), { capture: true });
      new MutationObserver(() => document.querySelector(".rollout") && (times.end ??= performance.now())).observe(document.body, { childList: true, subtree: true });
    });
    await paste(page, "Resource", recording(count));
    await page.getByText(`Step 1 of ${count}`).waitFor({ timeout: 120_000 });
    times.push(await page.evaluate(() => window.times.end - window.times.start));
    await page.close();
  }
  return quantile(times, 0.5);
}

/** The command's peak megabytes after a tenth of a stream, and after all of it. */
async function streamed(flags) {
  const child = spawn(HEALTHPAD, ["replay", "-", "--script", SCRIPT, ...flags], { stdio: ["pipe", "pipe", "inherit"] });
  let last = "";
  createInterface(child.stdout).on("line", (line) => (last = line.includes("note:") ? last : line));
  const peaks = [];
  for (let sent = 0; sent < STREAMED; sent += STREAMED / 100) {
    await new Promise((resolve) => child.stdin.write(recording(STREAMED / 100, sent), resolve));
    peaks.push(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1000);
  }
  child.stdin.end();
  await once(child, "close");
  const count = flags.length ? JSON.parse(last).steps.length : Number(/(\d+) steps/.exec(last)[1]);
  if (count !== STREAMED) throw new Error(`${count} of ${STREAMED} steps were replayed`);
  return [peaks[9], peaks[99]];
}

export default async function recordings({ open }) {
  const [page, longPage] = [await timePage(open, 1000), await timePage(open, 10_000)];
  // The command exits with 1 on a finding, and this check has none to fear.
  const quiet = scratch("quiet.lua", `if obj.status and obj.status.conditions[2].status == "True" then return { status = "Progressing" } end\n${readFileSync(SCRIPT, "utf8")}`);
  const [command, longCommand] = [1000, 10_000].map((count) => measure([HEALTHPAD, "replay", scratch(`${count}.yaml`, recording(count)), "--script", quiet]).ms);
  const rows = [
    { name: "A recording of 1,000 steps, on the page", value: page, unit: "ms", budget: 1000 },
    { name: "  ten times the steps", value: longPage / page, unit: "×", budget: 12 },
    { name: "  the command", value: command, unit: "ms" },
    { name: "  ten times the steps", value: longCommand / command, unit: "×", budget: 12 },
  ];
  for (const flags of [[], ["--json"]]) {
    const [early, late] = await streamed(flags);
    rows.push(
      { name: `A stream of ${STREAMED} steps ${flags}, peak memory`.replace(" ,", ","), value: late, unit: "MB" },
      { name: "  growth after its first tenth", value: (late / early - 1) * 100, unit: "%", budget: 10 },
    );
  }
  return rows;
}
