// How often drafts are right on Argo CD's own health suites. ARGO_CD names a checkout of it.
// MISSES=1 lists each case that a draft gets wrong.
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readYaml } from "./bundled.js";
import { HEALTHPAD, scratch } from "./command.js";

const SUITE = "health_test.yaml";

const run = (...words) => spawnSync(HEALTHPAD, words, { encoding: "utf8", maxBuffer: 1e9 }).stdout;
/** As Argo CD's runner reads a key: in any letter case. */
const field = (map, name) => Object.entries(map).find(([key]) => key.toLowerCase() === name.toLowerCase())[1];

function suitesIn(root) {
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(SUITE));
  return files.sort().map((file) => {
    const { tests } = readYaml(join(root, file));
    const kind = dirname(file);
    const cases = tests.map((test) => {
      const [path, healthStatus] = [field(test, "inputPath"), field(test, "healthStatus")];
      return { kind, path, healthStatus, expected: healthStatus.status, text: readFileSync(join(root, kind, path)) };
    });
    return { kind, cases };
  });
}

let folders = 0;

/** Writes some cases as a suite in a folder of its own, where no other script can be found. */
function suiteOf(cases) {
  const folder = `drafts/${folders++}/group/kind`;
  cases.forEach(({ text }, index) => scratch(`${folder}/${index}.yaml`, text));
  const tests = cases.map(({ healthStatus }, index) => ({ inputPath: `${index}.yaml`, healthStatus }));
  return { folder, path: dirname(scratch(`${folder}/${SUITE}`, JSON.stringify({ tests }))) };
}

/** The cases, each with the status that a script gives it. */
function judged(script, cases) {
  const { folder, path } = suiteOf(cases);
  scratch(`${folder}/health.lua`, script);
  const results = run("test", path, "--json").trim().split("\n").map((line) => JSON.parse(line));
  const statusOf = (index) => results.find(({ inputPath, error }) => inputPath === `${index}.yaml` && !error)?.status;
  return cases.map((one, index) => ({ ...one, got: statusOf(index) ?? "an error" }));
}

const isRight = ({ got, expected }) => got === expected;

/** The share of `all` that `counts`. Those that count against the target are its misses. */
function share(name, all, counts, target) {
  const counted = all.filter(counts);
  const misses = target.least ? all.filter((one) => !counts(one)) : counted;
  for (const { kind, path, got, expected } of process.env.MISSES ? misses : []) {
    console.log(`${name.trim()}: ${kind} ${path} is ${got}, not ${expected}`);
  }
  return { name: `${name}, ${counted.length} of ${all.length}`, value: (100 * counted.length) / all.length, unit: "%", ...target };
}

/** Whether lint or what-if has anything to say of a script. Undefined where what-if passes the resource over. */
function hasFinding(script, resource) {
  const file = scratch(`drafts/${folders++}/health.lua`, script);
  const { findings } = JSON.parse(run("what-if", resource, "--script", file, "--json"));
  return run("lint", file, "--json").includes('"rule"') || (findings && findings.length > 0);
}

function fromOneFixture(suites) {
  const [own, others, flawed] = [[], [], []];
  for (const { cases } of suites) {
    const at = cases.findIndex(({ expected }) => expected === "Healthy");
    if (at < 0) continue;
    const resource = join(suiteOf([cases[at]]).path, "0.yaml");
    const script = run("new", resource);
    const results = judged(script, cases);
    flawed.push(hasFinding(script, resource));
    own.push(...results.splice(at, 1));
    others.push(...results);
  }
  const wrongly = (status, budget) =>
    share(`  others wrongly ${status}`, others.filter(({ expected }) => expected !== status), ({ got }) => got === status, { budget });
  return [
    share("From one healthy fixture: it is Healthy", own, isRight, { least: 95 }),
    wrongly("Healthy", 7),
    wrongly("Degraded", 3),
    share("  others right", others, isRight, { least: 60 }),
    { name: `  drafts with a finding, of ${flawed.filter((one) => one !== undefined).length} searched`, value: flawed.filter(Boolean).length, unit: "", budget: 0 },
  ];
}

function fromAllButOne(suites) {
  const [taught, leftOut, last, odds] = [[], [], [], []];
  for (const { cases } of suites.filter(({ cases }) => cases.length >= 4)) {
    const seen = cases.flatMap((_, at) => {
      const results = judged(run("new", "--cases", suiteOf(cases.toSpliced(at, 1)).path), cases);
      leftOut.push(...results.splice(at, 1));
      return results;
    });
    taught.push(seen.find((one) => !isRight(one)) ?? seen[0]);
    last.push(leftOut.at(-1));
    odds.push(leftOut.slice(-cases.length).filter(isRight).length / cases.length);
  }
  return [
    share("From all cases but one: passes those", taught, isRight, { least: 95 }),
    share("  the one left out is right, each in turn", leftOut, isRight, { least: 70 }),
    { name: "  the same, with equal weight for each suite", value: (100 * odds.reduce((a, b) => a + b)) / odds.length, unit: "%", least: 70 },
    share("  the same for each suite's last case", last, isRight, { least: 70 }),
  ];
}

export default function drafts() {
  if (!process.env.ARGO_CD) return [];
  const all = suitesIn(join(process.env.ARGO_CD, "resource_customizations"));
  return [...fromOneFixture(all), ...fromAllButOne(all)];
}
