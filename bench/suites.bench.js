// Suites that `healthpad cases` makes for Argo CD's scripts, from each script and its kind alone.
// SHOW=1 prints each script that is not fully covered, or is slow.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { theirs } from "../differential/commands.js";
import { random as source } from "../differential/random.js";
import { answers, bundledChecks, readYaml } from "./bundled.js";
import { quantile, scratch, timed } from "./command.js";

const SAMPLE = 200;

function generate({ name, script }, at) {
  const text = readFileSync(script, "utf8");
  const copy = scratch(`suites/${at}/${name}/health.lua`, text);
  const folder = dirname(copy);
  const [ms, [{ unreached }]] = timed(() => answers("cases", copy, "--key", name, "--output", folder));
  const lines = answers("test", folder, "--coverage");
  const { branches } = lines.find((line) => line.coverage).coverage;
  const cases = readYaml(join(folder, "health_test.yaml")).tests.map((test) => ({ ...test, name, text, folder }));
  if (process.env.SHOW && (branches.covered < branches.total || ms > 1000)) {
    console.log(`${name}: ${branches.covered} of ${branches.total}, ${ms.toFixed()} ms, lines ${unreached}`);
  }
  return { ms, branches, cases, passed: lines.filter((line) => line.ok).length };
}

function argocdAgrees({ name, text, folder, inputPath, healthStatus: { status, message = "" } }) {
  const resource = readFileSync(join(folder, inputPath), "utf8");
  const answer = theirs({ script: text, resource, openLibs: true });
  const agrees = answer === `${status}: ${message}`;
  if (!agrees) console.log(`${name} ${inputPath}: argocd says ${answer}`);
  return agrees;
}

export default function suites() {
  const made = bundledChecks().map(generate);
  if (!made.length) return [];
  const sum = (part) => made.reduce((total, suite) => total + part(suite), 0);
  const [cases, times, random] = [made.flatMap(({ cases }) => cases), made.map(({ ms }) => ms), source(1).below];
  const drawn = cases.map((one) => [random(1e9), one]).sort(([a], [b]) => a - b);
  const sample = drawn.slice(0, Number(process.env.SAMPLE ?? SAMPLE)).map(([, one]) => one);
  return [
    { name: `Branches in ${made.length} of Argo CD's scripts`, value: sum(({ branches }) => branches.total), unit: "" },
    { name: "  covered by generated suites", value: sum(({ branches }) => branches.covered), unit: "", least: 3260 },
    { name: "  scripts fully covered", value: sum(({ branches }) => Number(branches.covered === branches.total)), unit: "" },
    { name: "  cases that pass", value: sum(({ passed }) => passed), unit: "", least: cases.length },
    { name: "  cases in the median suite", value: quantile(made.map(({ cases }) => cases.length), 0.5), unit: "" },
    { name: "  sampled cases that the real argocd agrees with", value: sample.filter(argocdAgrees).length, unit: "", least: sample.length },
    { name: "  time for a suite, median", value: quantile(times, 0.5), unit: "ms", budget: 100 },
    { name: "  90th percentile", value: quantile(times, 0.9), unit: "ms", budget: 1000 },
  ];
}
