// Argo CD's own scripts and fixtures, from the checkout that ARGO_CD names.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { HEALTHPAD } from "./command.js";

export const readYaml = (file) => parse(readFileSync(file, "utf8"), { uniqueKeys: false, logLevel: "silent" });

/** Each script with a suite: its `name` as `group/Kind`, its file, and its fixtures' files. ONLY picks some by name. */
export function bundledChecks() {
  if (!process.env.ARGO_CD) return [];
  const root = join(process.env.ARGO_CD, "resource_customizations");
  const suites = readdirSync(root, { recursive: true }).filter((file) => file.endsWith("health_test.yaml"));
  const checks = suites.sort().map((suite) => {
    const folder = join(root, dirname(suite));
    // Argo CD reads a suite's keys in any letter case.
    const pathOf = (test) => Object.entries(test).find(([key]) => key.toLowerCase() === "inputpath")[1];
    const fixtures = readYaml(join(root, suite)).tests.map((test) => join(folder, pathOf(test)));
    return { name: dirname(suite), script: join(folder, "health.lua"), fixtures: [...new Set(fixtures)] };
  });
  return checks.filter(({ name, script }) => existsSync(script) && new RegExp(process.env.ONLY ?? "").test(name));
}

/** The lines that the command prints with `--json`. */
export function answers(...words) {
  const { stdout, error } = spawnSync(HEALTHPAD, [...words, "--json"], { encoding: "utf8", maxBuffer: 1 << 28 });
  if (error) throw error;
  return stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}
