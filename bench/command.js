// Timing the command, and files to give it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** The variable of this name picks another build than the optimised one. */
export const HEALTHPAD = process.env.HEALTHPAD ?? "target/release/healthpad";

const folder = mkdtempSync(join(tmpdir(), "healthpad-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Writes a file that lasts as long as the benchmarks, and returns its path. */
export function scratch(name, text) {
  const file = join(folder, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** The median milliseconds and the peak megabytes of a command, which must succeed, by hyperfine. */
export function measure(command, runs = 5) {
  const report = join(folder, "report.json");
  const line = command.map((word) => `'${word}'`).join(" ");
  const options = ["--shell=none", "--style=none", "--warmup=1", `--runs=${runs}`, `--export-json=${report}`];
  execFileSync("hyperfine", [...options, line], { stdio: "pipe" });
  const [{ median, memory_usage_byte }] = JSON.parse(readFileSync(report, "utf8")).results;
  return { ms: median * 1000, mb: Math.max(...memory_usage_byte) / 1e6 };
}

/** The milliseconds that some work takes, and its result. */
export function timed(work) {
  const start = performance.now();
  const result = work();
  return [performance.now() - start, result];
}

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
