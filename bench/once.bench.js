// "Healthy once…" on Argo CD's own fixtures. SHOW=1 prints each sentence.
import { basename } from "node:path";
import { answers, bundledChecks, readYaml } from "./bundled.js";
import { scratch } from "./command.js";

/** Applies a JSON Patch, and throws if it does not fit the resource. */
function patched(resource, changes) {
  for (const { op, path, value } of changes) {
    const steps = path.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = steps.pop();
    const holder = steps.reduce((value, step) => value[step], resource);
    if (op !== "add" && !(last in holder)) throw new Error(`${path} is not there`);
    if (Array.isArray(holder)) holder.splice(Number(last), op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    else if (op === "remove") delete holder[last];
    else holder[last] = value;
  }
  return resource;
}

export default function once() {
  let [waiting, given, confirmed] = [0, 0, 0];
  for (const { name, script, fixtures } of bundledChecks()) {
    const judge = (files) => answers("eval", ...files, "--script", script, "--open-libs", "--explain", "--now", "2026-01-15T12:00:00Z");
    const verdicts = judge(fixtures).filter(({ status }) => status !== "Healthy");
    const changed = verdicts.flatMap(({ input = fixtures[0], status, healthyOnce }, at) => {
      if (process.env.SHOW) console.log(`${name} ${basename(input)}: ${status}. ${healthyOnce?.sentence ?? "NONE"}`);
      return healthyOnce ? [scratch(`changed-${at}.json`, JSON.stringify(patched(readYaml(input), healthyOnce.changes)))] : [];
    });
    waiting += verdicts.length;
    given += changed.length;
    if (changed.length) confirmed += judge(changed).filter(({ status }) => status === "Healthy").length;
  }
  if (!waiting) return [];
  return [
    { name: "Argo CD's fixtures that are not Healthy", value: waiting, unit: "" },
    { name: '  with a "Healthy once" sentence', value: given, unit: "", least: 30 },
    { name: "  Healthy after that change, made by this benchmark", value: confirmed, unit: "", least: given },
  ];
}
