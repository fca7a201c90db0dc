// Compares healthpad with the real argocd, under that one's release. SEED picks the generated checks, SCALE
// multiplies them, and an argument keeps only the families whose names hold it.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { compareJudged, compareShown } from "./batches.js";
import { catalog, fixtures, recorded } from "./cases.js";
import { RESOURCE, changedFixture, failing, returnedValue, typedResource } from "./checks.js";
import { ARGOCD, HEALTHPAD, agree, ours, run, theirs, write } from "./commands.js";
import { libraryCall } from "./library.js";
import { nilIdioms } from "./nils.js";
import { program } from "./programs.js";
import { random } from "./random.js";

const [release] = /\d+\.\d+\.\d+/.exec(run([ARGOCD, "version", "--client", "--short"]).stdout);
// Each release gets other checks, so that all four cover more.
const seed = Number(process.env.SEED ?? 1) * 10_000 + Number(release.replaceAll(".", ""));
const scale = Number(process.env.SCALE ?? 1);
const flags = ["--argocd", release];
const catalogFile = catalog();
const withCatalog = [...flags, "--catalog", catalogFile];

function made(make, count) {
  const r = random(seed);
  return Array.from({ length: Math.ceil(count * scale) }, () => make(r));
}

/** All of them, unless SCALE is below 1. */
const sample = (items) => items.filter((_, index) => Math.ceil(index * scale) < Math.ceil((index + 1) * scale));

const alone = (checks, flags) =>
  checks.map((check) => ({ input: check.input ?? `${check.script}\n${check.resource}`, ...ours(check, flags), argocd: theirs(check) }));

function judged(script, answer) {
  const check = { script, resource: RESOURCE };
  return { input: script, ...check, alone: check, ...(answer ?? ours(check, flags)) };
}

/** Once lint has mended a script, this release must say what the newest says of it as it was. No warning excuses that. */
function mended(scripts) {
  const paths = scripts.map((script, index) => write(`nil-${index}.lua`, script));
  run([HEALTHPAD, "lint", "--fix", ...paths]);
  return scripts.flatMap((script, index) => {
    const fixed = readFileSync(paths[index], "utf8");
    return fixed === script ? [] : [judged(fixed, { ...ours({ script, resource: RESOURCE }, []), isWarned: false })];
  });
}

const FAMILIES = {
  programs: () => compareShown(made(program, 750), flags),
  "library calls": () => compareShown(made(libraryCall, 1500), flags),
  "nil idioms": () => compareJudged(made(nilIdioms, 1000).map((script) => judged(script))),
  "nil idioms, after lint --fix": () => compareJudged(mended(made(nilIdioms, 1000))),
  errors: () => alone(made(failing, 25), flags),
  "returned values": () => alone(made(returnedValue, 25), flags),
  "typed resources": () => alone(made(typedResource, 25), flags),
  "changed fixtures": () => alone(made(changedFixture, 40), flags),
  "built-in cases": () => alone(sample(recorded("builtin")), withCatalog),
  "configuration cases": () => alone(sample(recorded("config")), withCatalog),
  "its own fixtures": () => compareJudged(fixtures(catalogFile, withCatalog, sample)),
};

/** Some of Argo CD's own scripts build their message in the order of a map, which is random there. */
function outcome(family, { healthpad, argocd, isWarned }) {
  if (agree({ healthpad, argocd })) return isWarned ? "same, warned" : "same";
  if (isWarned) return "other, warned";
  const status = (answer) => answer.split(":")[0];
  return family === "its own fixtures" && status(healthpad) === status(argocd) ? "other message" : "WRONG";
}

const wanted = Object.entries(FAMILIES).filter(([family]) => family.includes(process.argv[2] ?? ""));
assert(wanted.length > 0, `The families are: ${Object.keys(FAMILIES).join("; ")}`);
const totals = wanted.map(([family, compare]) => {
  const counts = { same: 0, "same, warned": 0, "other, warned": 0, "other message": 0, WRONG: 0 };
  for (const result of compare()) {
    const kind = outcome(family, result);
    counts[kind]++;
    if (agree(result) || (result.isWarned && !process.env.VERBOSE)) continue;
    console.log(`--- ${release}, ${family}: ${kind}\n${result.input}\nhealthpad ${result.healthpad}\nargocd    ${result.argocd}\n`);
  }
  return [family, counts];
});
console.log(`Beside argocd ${release}:`);
console.table(Object.fromEntries(totals));
process.exitCode = totals.some(([, counts]) => counts.WRONG > 0) ? 1 : 0;
