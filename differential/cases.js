// What is compared beside generated checks: recorded cases, and the fixtures within the argocd executable.
import assert from "node:assert";
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { parse } from "yaml";
import { ARGOCD, HEALTHPAD, answerOf, folder, run, write } from "./commands.js";

/** The inputs only: their recorded answers are another release's. */
export function recorded(name) {
  const file = `${process.env.CASES ?? "../shared/cases"}/${name}.jsonl`;
  if (!existsSync(file)) {
    console.log(`Left out, as it is not there: ${file}`);
    return [];
  }
  const cases = readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
  return cases.map(({ name, resource, config }) => ({ input: name, resource, config }));
}

/** Writes the catalogue of the argocd in use, and returns its path. */
export function catalog() {
  const executable = run(["sh", "-c", 'command -v "$0"', ARGOCD]).stdout.trim();
  const file = join(folder, "catalog.json");
  const { status, stderr } = run([HEALTHPAD, "catalog", executable, "--output", file]);
  assert.equal(status, 0, stderr);
  return file;
}

/** Each fixture that a health suite names, with its folder's script and what healthpad's lookup makes of it. */
export function fixtures(catalogFile, flags, sample) {
  const { files } = JSON.parse(readFileSync(catalogFile, "utf8"));
  const suites = Object.keys(files).filter((name) => name.endsWith("/health_test.yaml"));
  const all = suites.flatMap((suite) => {
    const beside = (name) => posix.join(posix.dirname(suite), name);
    const names = new Set(parse(files[suite], { uniqueKeys: false }).tests.map((test) => beside(test.inputPath ?? "")));
    return [...names].map((input) => ({ input, script: files[beside("health.lua")] ?? "", resource: files[input] }));
  });
  const chosen = sample(all.filter(({ resource }) => resource !== undefined));
  const paths = chosen.map(({ resource }, index) => write(`fixture-${index}.yaml`, resource));
  const lines = run([HEALTHPAD, "eval", ...paths, "--json", ...flags]).stdout.trim().split("\n").map(JSON.parse);
  return chosen.map((fixture, index) => {
    const line = paths.length === 1 ? lines[0] : lines.find(({ input, file }) => (input ?? file) === paths[index]);
    return { ...fixture, ...answerOf(line), alone: { resource: fixture.resource } };
  });
}
